package dev.cacheglass.agent.record;

import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import dev.cacheglass.agent.redact.SecretValues;
import dev.cacheglass.agent.support.Reflect;
import dev.cacheglass.agent.support.Trees;
import java.io.IOException;
import java.io.StringReader;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a request of fabric8's that writes. */
final class ApiRequest {
  /** A proxy may put a prefix before it. */
  private static final Pattern RESOURCE =
      Pattern.compile(
          "/(?:api|apis/(?<group>[^/]+))/(?<version>v\\d[^/]*)"
              + "(?:/namespaces/(?<namespace>[^/]+)(?=/(?!status$|finalize$)))?"
              + "/(?<plural>[^/]+)(?:/(?<name>[^/]+)(?:/(?<subresource>.+))?)?$");

  private static final Map<String, String> VERBS =
      Map.of("POST", "create", "PUT", "update", "PATCH", "patch", "DELETE", "delete");

  private final Object request;
  private final String verb;
  private final URI uri;
  private final String body;
  private final CompletableFuture<?> response;

  private ApiRequest(Object request, String verb, CompletableFuture<?> response) {
    this.request = request;
    this.verb = verb;
    this.response = response;
    uri = Reflect.call(request, "uri");
    body = Reflect.call(request, "bodyString");
  }

  /** Null for a request that only reads. */
  static ApiRequest ofWrite(Object request, CompletableFuture<?> response) {
    String verb = VERBS.get(Reflect.<String>call(request, "method"));
    return verb == null ? null : new ApiRequest(request, verb, response);
  }

  /** Null for a path that names no resource. */
  static Matcher partsOf(String path) {
    Matcher parts = RESOURCE.matcher(path);
    return parts.find() ? parts : null;
  }

  String verb() {
    String type = verb.equals("patch") ? Reflect.call(request, "getContentType") : null;
    return type != null && type.startsWith("application/apply-patch") ? "apply" : verb;
  }

  String path() {
    return uri.getPath();
  }

  boolean isDryRun() {
    return uri.getRawQuery() != null && uri.getRawQuery().contains("dryRun=");
  }

  /** Null when no answer came. */
  Integer code() {
    boolean came = response != null && response.isDone() && !response.isCompletedExceptionally();
    return came ? Reflect.call(response.getNow(null), "code") : null;
  }

  /** Has the values recognised from now on, if it writes a Secret. */
  void teach(SecretValues secrets) {
    Matcher parts = body != null && path().contains("/secrets") ? partsOf(path()) : null;
    if (parts != null && parts.group("group") == null && parts.group("plural").equals("secrets")) {
      secrets.learnSent(Trees.parse(body));
    }
  }

  /** Reads no further than the metadata, which comes first. */
  String sentMetadata(String field) {
    if (body == null || !body.startsWith("{") || !body.contains(field)) {
      return null;
    }
    try (var reader = new JsonReader(new StringReader(body))) {
      skipTo(reader, "metadata");
      skipTo(reader, field);
      return reader.peek() == JsonToken.STRING ? reader.nextString() : null;
    } catch (IOException | IllegalStateException withoutIt) {
      return null;
    }
  }

  private static void skipTo(JsonReader reader, String member) throws IOException {
    reader.beginObject();
    while (!reader.nextName().equals(member)) {
      reader.skipValue();
    }
  }
}
