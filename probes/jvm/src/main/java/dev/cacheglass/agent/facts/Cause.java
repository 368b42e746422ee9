package dev.cacheglass.agent.facts;

import dev.cacheglass.agent.support.Json;

/** Why a primary was queued. */
public final class Cause implements Json.Weighed {
  public static final Cause SCHEDULE = new Cause("schedule", null, null, null, null);
  public static final Cause RETRY = new Cause("retry", null, null, null, null);
  public static final Cause UNSEEN_EVENT = event(null, null, null, null);

  private final String kind;
  private final String source;
  private final String key;
  private final String action;
  private final String version;

  private Cause(String kind, String source, String key, String action, String version) {
    this.kind = kind;
    this.source = source;
    this.key = key;
    this.action = action;
    this.version = version;
  }

  /** What is not known is null. */
  public static Cause event(String source, String key, String action, String version) {
    return new Cause("event", source, key, action, version);
  }

  @Override
  public Json get() {
    return Json.of("kind", kind)
        .with("source", source)
        .with("key", key)
        .with("action", action)
        .with("resourceVersion", version);
  }

  @Override
  public int weight() {
    return 56 + Json.weight(key) + Json.weight(version);
  }
}
