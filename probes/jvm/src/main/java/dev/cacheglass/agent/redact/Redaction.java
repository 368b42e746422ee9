package dev.cacheglass.agent.redact;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Takes secrets out of an object's JSON. The copy has the same shape as the original. */
public final class Redaction {
  private static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";
  private static final Pattern SENSITIVE_NAME =
      Pattern.compile("(?i)password|passwd|secret|token|credential|private_?key|api_?key");

  private Redaction() {}

  public static JsonElement ofSecret(JsonElement secret, SecretValues known) {
    JsonObject copy = secret.getAsJsonObject().deepCopy();
    for (var field : copy.entrySet()) {
      if (!List.of("apiVersion", "kind", "metadata", "type", "immutable")
          .contains(field.getKey())) {
        field.setValue(mapText(field.getValue(), text -> SecretValues.REDACTED));
      }
    }
    JsonObject metadata = copy.getAsJsonObject("metadata");
    if (metadata != null && metadata.get("annotations") instanceof JsonObject) {
      for (var annotation : metadata.getAsJsonObject("annotations").entrySet()) {
        // Tools other than kubectl keep copies of the object too, under names of their own.
        boolean lastApplied = annotation.getKey().equals(LAST_APPLIED);
        annotation.setValue(
            mapText(
                annotation.getValue(),
                text ->
                    lastApplied || text.contains("ata\"")
                        ? SecretValues.REDACTED
                        : known.scrub(text)));
      }
    }
    return copy;
  }

  /** Operators copy error messages into the status, and a message may quote a Secret. */
  public static JsonElement ofResource(JsonElement resource, SecretValues known) {
    var copy = new JsonObject();
    for (var field : resource.getAsJsonObject().entrySet()) {
      boolean status = field.getKey().equals("status");
      copy.add(field.getKey(), status ? mapText(field.getValue(), known::scrub) : field.getValue());
    }
    return copy;
  }

  /** An external resource has no type that marks it secret, so its field names have to tell. */
  public static JsonElement ofExternal(JsonElement resource, SecretValues known) {
    if (resource.isJsonArray()) {
      var copy = new JsonArray();
      resource.getAsJsonArray().forEach(each -> copy.add(ofExternal(each, known)));
      return copy;
    }
    if (!resource.isJsonObject()) {
      return mapText(resource, known::scrub);
    }
    var copy = new JsonObject();
    for (var field : resource.getAsJsonObject().entrySet()) {
      copy.add(
          field.getKey(),
          SENSITIVE_NAME.matcher(field.getKey()).find()
              ? mapText(field.getValue(), text -> SecretValues.REDACTED)
              : ofExternal(field.getValue(), known));
    }
    return copy;
  }

  private static JsonElement mapText(JsonElement value, UnaryOperator<String> change) {
    if (value.isJsonObject()) {
      var copy = new JsonObject();
      value
          .getAsJsonObject()
          .asMap()
          .forEach((name, each) -> copy.add(name, mapText(each, change)));
      return copy;
    }
    if (value.isJsonArray()) {
      var copy = new JsonArray();
      value.getAsJsonArray().forEach(each -> copy.add(mapText(each, change)));
      return copy;
    }
    boolean text = value.isJsonPrimitive() && value.getAsJsonPrimitive().isString();
    return text ? new JsonPrimitive(change.apply(value.getAsString())) : value;
  }
}
