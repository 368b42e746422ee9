package dev.cacheglass.agent.josdk;

import dev.cacheglass.agent.support.Json;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the path of a request names. A part that it lacks is null. */
public final class ApiPath {
  /** A proxy may put a prefix before it. */
  private static final Pattern RESOURCE =
      Pattern.compile(
          "/(?:api|apis/([^/]+))/(v\\d[^/]*)"
              + "(?:/namespaces/([^/]+)(?=/(?!status$|finalize$)))?"
              + "/([^/]+)(?:/([^/]+)(?:/([^/]+).*)?)?$");

  public final String prefix;

  /** Empty for the core group. */
  public final String group;

  public final String version;
  public final String namespace;
  public final String plural;
  public final String name;
  public final String subresource;

  private ApiPath(String prefix, Matcher parts) {
    this.prefix = prefix;
    group = Objects.toString(parts.group(1), "");
    version = parts.group(2);
    namespace = parts.group(3);
    plural = parts.group(4);
    name = parts.group(5);
    subresource = parts.group(6);
  }

  /** Null for a path that names no resource. */
  public static ApiPath of(String path) {
    Matcher parts = RESOURCE.matcher(path);
    return parts.find() ? new ApiPath(path.substring(0, parts.start()), parts) : null;
  }

  public boolean isOfSecrets() {
    return group.isEmpty() && plural.equals("secrets");
  }

  /** What reads and writes have in common. The name is for a path that has none. */
  public Json describe(String verb, String nameInBody) {
    String known = name != null ? name : nameInBody;
    return Json.of("verb", verb)
        .with("group", group)
        .with("version", version)
        .with("plural", plural)
        .with("subresource", subresource)
        .with("key", known == null ? null : Resources.key(namespace, known));
  }
}
