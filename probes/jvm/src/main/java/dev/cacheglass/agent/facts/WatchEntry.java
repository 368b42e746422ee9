package dev.cacheglass.agent.facts;

import dev.cacheglass.agent.support.Json;

/** One step in the life of an informer's watch. */
final class WatchEntry extends Entry {
  private final String namespace;
  private final String action;
  private final String version;
  private final Json error;

  WatchEntry(String source, String namespace, String action, String version, Json error) {
    super("watch", null, source, null);
    this.namespace = namespace;
    this.action = action;
    this.version = version;
    this.error = error;
  }

  @Override
  protected Json describe(Json entry, boolean brief) {
    return entry
        .with("namespace", namespace)
        .with("action", action)
        .with("resourceVersion", version)
        .with("error", error);
  }

  @Override
  public int weight() {
    return 96 + Json.weight(version) + Json.weight(error);
  }
}
