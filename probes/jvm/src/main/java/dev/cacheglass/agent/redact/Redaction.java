package dev.cacheglass.agent.redact;

import dev.cacheglass.agent.support.Trees;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** How one place in an object's JSON is shown. It follows from the way down to that place. */
public enum Redaction {
  RESOURCE,
  SECRET,
  /** An external resource has no type that marks it secret, so its field names have to tell. */
  EXTERNAL,
  METADATA,
  SECRET_METADATA,
  SECRET_ANNOTATIONS,
  /** Within a spec or a status. */
  FIELDS,
  /** A map with keys of the user's choice, which say nothing of their values. */
  DATA,
  SHOWN,
  HIDDEN;

  private static final Set<String> IDENTIFIERS =
      Set.of(
          "apiVersion", "kind", "name", "namespace", "image", "labels", "matchLabels", "selector");
  private static final Set<String> MAPS = Set.of("data", "binaryData", "stringData", "annotations");
  private static final Set<String> SHOWN_OF_SECRET =
      Set.of("apiVersion", "kind", "type", "immutable");
  private static final Pattern PASSWORD = Pattern.compile("(?is).*passw(?:or)?d");
  private static final Pattern HARMLESS_ANNOTATION =
      Pattern.compile(
          "(?:kubernetes\\.io/service-account\\.|meta\\.helm\\.sh/|cert-manager\\.io/"
              + "|io\\.javaoperatorsdk/primary-|operator-sdk/primary-resource).*"
              + "|argocd\\.argoproj\\.io/tracking-id|javaoperatorsdk\\.io/previous");

  /** For a member of an object, of which several versions may be given. */
  public Redaction below(String name, Object... parents) {
    switch (this) {
      case RESOURCE:
        return name.equals("metadata") ? METADATA : FIELDS.below(name, parents);
      case SECRET:
        return name.equals("metadata")
            ? SECRET_METADATA
            : SHOWN_OF_SECRET.contains(name) ? SHOWN : HIDDEN;
      case EXTERNAL:
        return Shapes.namesCredential(name) ? HIDDEN : this;
      case METADATA:
        return name.equals("annotations") ? DATA : SHOWN;
      case SECRET_METADATA:
        return name.equals("annotations") ? SECRET_ANNOTATIONS : SHOWN;
      case SECRET_ANNOTATIONS:
        return HARMLESS_ANNOTATION.matcher(name).matches() ? SHOWN : HIDDEN;
      case FIELDS:
      case DATA:
        if (PASSWORD.matcher(name).matches()
                && Arrays.stream(parents)
                    .noneMatch(parent -> Trees.members(parent).get(name) instanceof Map)
            || name.equals("value") && Arrays.stream(parents).anyMatch(Redaction::isCredential)) {
          return HIDDEN;
        } else if (this == DATA || MAPS.contains(name)) {
          return DATA;
        }
        return IDENTIFIERS.contains(name) || name.endsWith("Name") ? SHOWN : this;
      default:
        return this;
    }
  }

  private static boolean isCredential(Object variable) {
    Object name = Trees.members(variable).get("name");
    return name instanceof String && Shapes.namesCredential((String) name);
  }

  /** Masks a tree in place, and cuts each string to the limit. */
  public Object apply(Object tree, Scrubber scrubber, int limit) {
    if (tree instanceof Map) {
      Map<String, Object> members = Trees.members(tree);
      // Masking one member must not change what another is taken for.
      Redaction ofValue = members.containsKey("value") ? below("value", tree) : null;
      members.replaceAll(
          (name, each) ->
              (name.equals("value") ? ofValue : below(name, tree)).apply(each, scrubber, limit));
    } else if (tree instanceof List) {
      Trees.items(tree).replaceAll(each -> apply(each, scrubber, limit));
    } else if (tree != null && !(tree instanceof Number || tree instanceof Boolean)) {
      String text =
          tree instanceof byte[]
              ? Base64.getEncoder().encodeToString((byte[]) tree)
              : tree.toString();
      if (this == HIDDEN || this == SECRET_ANNOTATIONS) {
        return Scrubber.REDACTED;
      }
      return this == SHOWN ? text : scrubber.scrub(text, limit);
    }
    return tree;
  }
}
