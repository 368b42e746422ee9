package dev.cacheglass.agent.facts;

import dev.cacheglass.agent.support.Json;

/** One informer's lists and watches, as hooks saw them. */
public final class WatchFacts {
  private final Facts facts;
  private final SourceFacts source;
  private final String namespace;
  private Long startedAt;
  private Long lastListAt;
  private Long lastWatchAt;
  private long lastMessageAt;
  private String verb = "watch";
  private String askedVersion;
  private boolean requestFailed;
  private int failures;
  private long failingSince;
  private Json lastError;
  private boolean failedInStream;

  public WatchFacts(Facts facts, SourceFacts source, String namespace) {
    this.facts = facts;
    this.source = source;
    this.namespace = namespace;
  }

  /** The version is null for an informer's first list. */
  public synchronized void listing(String knownVersion) {
    if (knownVersion == null && startedAt == null) {
      startedAt = System.currentTimeMillis();
    }
    verb = "list";
    askedVersion = null;
    requestFailed = false;
  }

  public synchronized void listed(String version) {
    lastListAt = System.currentTimeMillis();
    failures = 0;
    source.changed();
    record("list", version, null);
  }

  public synchronized void watching(String version) {
    lastWatchAt = System.currentTimeMillis();
    verb = "watch";
    askedVersion = version;
    requestFailed = false;
    record("watch", version, null);
  }

  /** That the server accepts the connection says nothing of an error that it sends within it. */
  public synchronized void opened() {
    if (!failedInStream) {
      failures = 0;
    }
    facts.stateChanged();
  }

  public synchronized void received(String bookmark) {
    lastMessageAt = System.currentTimeMillis();
    // The store changes even while a mapper holds up the events.
    source.changed();
    if (failures > 0) {
      failures = 0;
      facts.stateChanged();
    }
    if (bookmark != null) {
      record("bookmark", bookmark, null);
    }
  }

  public synchronized void closed() {
    record("closed", null, null);
  }

  /** One failure passes several hooks, and only the first, which knows most, counts. */
  public synchronized void failed(Json error, boolean inStream) {
    if (requestFailed) {
      return;
    }
    long now = System.currentTimeMillis();
    requestFailed = true;
    failedInStream = inStream;
    failingSince = failures++ == 0 ? now : failingSince;
    lastError = error.with("at", now).with("verb", verb).with("resourceVersion", askedVersion);
    record("error", askedVersion, lastError);
  }

  private void record(String action, String version, Json error) {
    facts.history.add(new WatchEntry(source.id, namespace, action, version, error));
    facts.stateChanged();
  }

  public synchronized void addTo(Json informer) {
    informer
        .with("startedAt", startedAt)
        .with("lastListAt", lastListAt)
        .with("lastWatchAt", lastWatchAt)
        .with("lastMessageAt", lastMessageAt == 0 ? null : lastMessageAt);
    if (failures > 0) {
      informer.with(
          "failing",
          Json.of("count", failures).with("since", failingSince).with("last", lastError));
    }
  }
}
