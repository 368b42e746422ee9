package dev.cacheglass.agent.facts;

import dev.cacheglass.agent.support.Json;

/**
 * One entry of the history. Most are never read, so hooks fill in plain fields, and the JSON is
 * made on the thread of the client that asks. It does not change once it is in the history.
 */
public abstract class Entry implements Json.Weighed {
  public final String type;

  /** Null when it does not apply, as are the next two. */
  public final String controller;

  public final String source;
  public final String key;
  long seq;
  long at;
  int charged;

  protected Entry(String type, String controller, String source, String key) {
    this.type = type;
    this.controller = controller;
    this.source = source;
    this.key = key;
  }

  public boolean concerns(String primary) {
    return false;
  }

  /** Adds the fields of its own type. */
  protected abstract Json describe(Json entry, boolean brief);

  @Override
  public final Json get() {
    return get(false);
  }

  /** When brief, as the protocol's parameter of that name asks. */
  final Json get(boolean brief) {
    return describe(
        Json.of("seq", seq)
            .with("at", at)
            .with("type", type)
            .with("controller", controller)
            .with("source", source)
            .with("key", key),
        brief);
  }
}
