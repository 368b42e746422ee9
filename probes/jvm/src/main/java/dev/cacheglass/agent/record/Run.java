package dev.cacheglass.agent.record;

import dev.cacheglass.agent.facts.Cause;
import dev.cacheglass.agent.facts.ControllerFacts;
import dev.cacheglass.agent.facts.Entry;
import dev.cacheglass.agent.facts.History;
import dev.cacheglass.agent.facts.SourceFacts;
import dev.cacheglass.agent.facts.WorkflowTrace;
import dev.cacheglass.agent.josdk.ApiPath;
import dev.cacheglass.agent.josdk.Resources;
import dev.cacheglass.agent.support.Json;
import dev.cacheglass.agent.support.Reflect;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** A reconcile or cleanup. The threads of a workflow's nodes add to it too, until it ends. */
final class Run extends Entry {
  final ControllerFacts owner;
  final String primary;
  final List<Cause> causes = new ArrayList<>(1);
  final List<Lookup> lookups = new ArrayList<>(2);
  final List<Write> writes = new ArrayList<>(2);
  final List<Read> reads = new ArrayList<>(0);
  final List<WorkflowTrace> traces = new ArrayList<>(1);
  final long startedAt = System.currentTimeMillis();
  private final String uid;
  private final String version;
  private final int attempt;
  boolean cleanup;

  /** The primary's spec has changed since its last run, which explains what this one writes. */
  boolean edited;

  /** It has written the primary itself, as opposed to a subresource. */
  volatile boolean wrotePrimary;

  int dropped;
  private String outcome;
  private Json error;

  Run(ControllerFacts owner, Object metadata, int attempt) {
    super("reconcile", owner.name, null, null);
    this.owner = owner;
    this.attempt = attempt;
    primary = Resources.keyOfMetadata(metadata);
    uid = Resources.uid(metadata);
    version = Resources.version(metadata);
    cleanup = Reflect.field(metadata, "deletionTimestamp") != null;
  }

  boolean isOnPrimary(ApiPath path) {
    List<SourceFacts> sources = owner.sources;
    return path.subresource == null
        && path.name != null
        && primary.endsWith(path.name)
        && !sources.isEmpty()
        && sources.get(0).holds(path);
  }

  synchronized <T> void add(List<T> list, T fact) {
    if (outcome != null) {
      return;
    }
    if (list.size() < History.MAX_LIST) {
      list.add(fact);
    } else {
      dropped++;
    }
  }

  synchronized void end(boolean rescheduled, Json failure) {
    outcome = failure != null ? "failed" : rescheduled ? "rescheduled" : "succeeded";
    error = failure;
  }

  @Override
  public boolean concerns(String key) {
    return primary.equals(key);
  }

  @Override
  protected Json describe(Json entry, boolean brief) {
    return entry
        .with("primary", primary)
        .with("kind", cleanup ? "cleanup" : "reconcile")
        .with("startedAt", startedAt)
        .with("uid", uid)
        .with("resourceVersion", version)
        .with("attempt", attempt == 0 ? null : attempt)
        .with("causes", causes)
        .with(
            "lookups",
            brief ? lookups.stream().map(Lookup::brief).collect(Collectors.toList()) : lookups)
        .some("reads", reads)
        .with("writes", writes)
        .some("runs", traces)
        .with("dropped", dropped == 0 ? null : dropped)
        .with("outcome", outcome)
        .with("error", error);
  }

  @Override
  public int weight() {
    // The number stands for this object, its lists' arrays, and its version and uid.
    int weight = 420 + Json.weight(primary) + Json.weight(error);
    return weight
        + Json.weight(causes)
        + Json.weight(lookups)
        + Json.weight(reads)
        + Json.weight(writes)
        + Json.weight(traces);
  }
}
