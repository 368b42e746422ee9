package dev.cacheglass.agent.record;

import com.google.gson.JsonParser;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import dev.cacheglass.agent.facts.Facts;
import dev.cacheglass.agent.josdk.Code;
import dev.cacheglass.agent.josdk.Hooks;
import dev.cacheglass.agent.josdk.Resources;
import dev.cacheglass.agent.support.Json;
import dev.cacheglass.agent.support.Reflect;
import java.io.IOException;
import java.io.StringReader;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Records a run's API writes. Both hooks are on the caller's thread: the send and the wait. */
final class WriteRecorder {
  /**
   * Group, version, namespace, plural, name and subresource. A proxy may put a prefix before it.
   */
  private static final Pattern RESOURCE =
      Pattern.compile(
          "/(?:api|apis/([^/]+))/(v\\d[^/]*)(?:/namespaces/([^/]+)(?=/(?!status$|finalize$)))?"
              + "/([^/]+)(?:/([^/]+)(?:/(.+))?)?$");

  private static final Map<String, String> VERBS =
      Map.of("POST", "create", "PUT", "update", "PATCH", "patch", "DELETE", "delete");

  private final Facts facts;

  WriteRecorder(Facts facts) {
    this.facts = facts;
  }

  void register(Recorder recorder) {
    recorder.onExit(Hooks.SEND, this::sent);
    recorder.onExit(Hooks.AWAIT, this::answered);
  }

  private void sent(Call call) {
    call.thread.write = null;
    String verb = VERBS.get(Reflect.<String>call(call.first, "method"));
    if (verb == null || facts.controllers().isEmpty()) {
      return;
    }
    URI uri = Reflect.call(call.first, "uri");
    Matcher path = RESOURCE.matcher(uri.getPath());
    if (!path.find()) {
      return;
    }
    String body = Reflect.call(call.first, "bodyString");
    if (body != null && path.group(1) == null && path.group(4).equals("secrets")) {
      facts.secrets.learnSent(JsonParser.parseString(body));
    }
    boolean dryRun = uri.getQuery() != null && uri.getQuery().contains("dryRun=");
    if (call.thread.run != null && !dryRun) {
      String contentType = Objects.toString(Reflect.call(call.first, "getContentType"));
      boolean apply = contentType.startsWith("application/apply-patch");
      call.thread.write =
          new Write(apply ? "apply" : verb, path, body, (CompletableFuture<?>) call.result);
    }
  }

  private void answered(Call call) {
    Write write = call.thread.write;
    call.thread.write = null;
    if (!facts.controllers().isEmpty()) {
      learnSecrets(call.result);
    }
    Run run = call.thread.run;
    if (write != null && run != null) {
      run.add(run.writes, write.describe(call.result).with("node", call.thread.node));
    }
  }

  private void learnSecrets(Object answer) {
    if (Resources.isSecret(answer)) {
      facts.secrets.learn(answer);
    } else if (Reflect.is(answer, "KubernetesResourceList")) {
      List<Object> items = Reflect.call(answer, "getItems");
      if (items != null && !items.isEmpty() && Resources.isSecret(items.get(0))) {
        items.forEach(facts.secrets::learn);
      }
    }
  }

  /** A request that awaits its answer. */
  static final class Write {
    private final String verb;
    private final Matcher path;
    private final CompletableFuture<?> response;
    private final Map<String, String> sent;

    Write(String verb, Matcher path, String body, CompletableFuture<?> response) {
      this.verb = verb;
      this.path = path;
      this.response = response;
      sent = sentMetadata(body);
    }

    /** Reads no further than the metadata, which comes first. */
    private static Map<String, String> sentMetadata(String body) {
      Map<String, String> metadata = new HashMap<>();
      if (body == null || !body.startsWith("{")) {
        return metadata;
      }
      try (var reader = new JsonReader(new StringReader(body))) {
        reader.beginObject();
        while (!reader.nextName().equals("metadata")) {
          reader.skipValue();
        }
        reader.beginObject();
        while (reader.hasNext()) {
          String name = reader.nextName();
          if (reader.peek() == JsonToken.STRING) {
            metadata.put(name, reader.nextString());
          } else {
            reader.skipValue();
          }
        }
        return metadata;
      } catch (IOException | IllegalStateException withoutMetadata) {
        return metadata;
      }
    }

    Json describe(Object answer) {
      boolean came = response != null && response.isDone() && !response.isCompletedExceptionally();
      Integer code = came ? Reflect.call(response.getNow(null), "code") : null;
      Object metadata = Reflect.is(answer, "HasMetadata") ? Resources.metadata(answer) : null;
      String name = path.group(5) != null ? path.group(5) : sent.get("name");
      if (name == null) {
        name = Reflect.call(metadata, "getName");
      }
      return Json.of("verb", verb)
          .with("group", Objects.toString(path.group(1), ""))
          .with("version", path.group(2))
          .with("plural", path.group(4))
          .with("subresource", path.group(6))
          .with("key", name == null ? null : Resources.key(path.group(3), name))
          .with("code", code)
          .with("sentResourceVersion", sent.get("resourceVersion"))
          .with("resourceVersion", Resources.version(metadata))
          .with("labels", Resources.copyOfLabels(metadata))
          .with("owners", Resources.owners(metadata))
          // Walking the stack is too dear for the routine update that succeeds.
          .with("caller", code != null && code == 200 ? null : Code.caller());
    }
  }
}
