package dev.cacheglass.agent.record;

import dev.cacheglass.agent.josdk.Code;
import dev.cacheglass.agent.josdk.Owners;
import dev.cacheglass.agent.josdk.Resources;
import dev.cacheglass.agent.support.Json;
import dev.cacheglass.agent.support.Reflect;
import java.util.Objects;
import java.util.regex.Matcher;

/** One API write of a run, with its answer. It keeps nothing of the body but two fields. */
final class Write implements Json.Weighed {
  private final String verb;
  private final String path;
  private final Integer code;
  private final String name;
  private final String sentVersion;
  private final String version;
  private final Json labels;
  private final Owners owners;
  private final String node;
  private final Json caller;

  Write(ApiRequest request, Object answer, String node) {
    Object metadata = Reflect.is(answer, "HasMetadata") ? Resources.metadata(answer) : null;
    code = request.code();
    this.node = node;
    verb = request.verb();
    path = request.path();
    name = metadata != null ? Reflect.call(metadata, "getName") : request.sentMetadata("name");
    sentVersion = request.sentMetadata("resourceVersion");
    version = Resources.version(metadata);
    labels = Resources.copyOfLabels(metadata);
    owners = Owners.of(metadata);
    // Walking the stack is too dear for the routine update that succeeds.
    caller = code != null && code == 200 ? null : Code.caller();
  }

  /** Null when what was written is no Kubernetes resource. */
  @Override
  public Json get() {
    Matcher parts = ApiRequest.partsOf(path);
    if (parts == null) {
      return null;
    }
    String objectName = parts.group("name") != null ? parts.group("name") : name;
    return Json.of("verb", verb)
        .with("group", Objects.toString(parts.group("group"), ""))
        .with("version", parts.group("version"))
        .with("plural", parts.group("plural"))
        .with("subresource", parts.group("subresource"))
        .with(
            "key", objectName == null ? null : Resources.key(parts.group("namespace"), objectName))
        .with("code", code)
        .with("sentResourceVersion", sentVersion)
        .with("resourceVersion", version)
        .with("labels", labels)
        .with("owners", owners)
        .with("node", node)
        .with("caller", caller);
  }

  @Override
  public int weight() {
    // The number stands for this object, its code and both versions.
    int weight = 240 + Json.weight(path) + Json.weight(name);
    return weight + Json.weight(labels) + Json.weight(owners) + Json.weight(caller);
  }
}
