package dev.cacheglass.agent.routes;

import dev.cacheglass.agent.facts.ControllerFacts;
import dev.cacheglass.agent.facts.PrimaryFacts;
import dev.cacheglass.agent.facts.WorkflowTrace;
import dev.cacheglass.agent.josdk.Access;
import dev.cacheglass.agent.josdk.Layout;
import dev.cacheglass.agent.josdk.Resources;
import dev.cacheglass.agent.josdk.Store;
import dev.cacheglass.agent.support.Json;
import dev.cacheglass.agent.support.Reflect;
import java.util.Map;
import java.util.Set;
import java.util.TimerTask;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Where the primaries of one controller stand. It reads the processor's fields without its lock,
 * which can be held across an API call; a torn reading is put right by the next.
 */
final class Processing {
  /** A timer that is due has a moment before its thread queues the run. */
  private static final long TIMER_SLACK_MS = 2000;

  private final ControllerFacts controller;
  private final Store store;
  private final Map<Object, Object> states;
  private final Map<Object, TimerTask> timers;
  private final boolean retries;
  private final long now = System.currentTimeMillis();

  private final Function<String, Object> ids;
  private Set<Object> waitingForWorker;

  Processing(ControllerFacts controller) {
    this.controller = controller;
    store = controller.primaryStore();
    states = Layout.resourceStates(controller.controller());
    timers = Layout.timers(controller.controller());
    retries = Reflect.path(controller.controller(), "eventProcessor", "retry") != null;
    Object owner = controller.controller();
    ids = key -> Resources.id(owner, key);
  }

  /** Gives the key and phase of each primary that is not idle. Most are, and cost no allocation. */
  void forEachBusy(BiConsumer<String, String> each) {
    states.forEach(
        (id, state) -> {
          if (isBusy(state)) {
            String key = Resources.keyOfId(id);
            each.accept(key, phaseOf(key, state, controller.primaries.getOrOutlived(key)));
          }
        });
    for (PrimaryFacts seen : controller.primaries.all()) {
      if (seen.unhandled && !retries && !isBusy(stateOf(seen.key))) {
        each.accept(seen.key, phaseOf(seen.key, null, seen));
      }
    }
  }

  /** The keys whose run goes on although the cache has lost their primary. */
  Stream<String> outlived() {
    return controller.primaries.outlivedKeys().stream()
        .filter(key -> !store.mayHold(key) && phase(key).equals("running"));
  }

  private Object stateOf(String key) {
    return states.get(ids.apply(key));
  }

  private static boolean isBusy(Object state) {
    return state != null
        && (isSubmitted(state)
            || Access.get().retry(state) != null
            || Access.get().eventing(state).name().equals("EVENT_PRESENT"));
  }

  private static boolean isSubmitted(Object state) {
    return Boolean.TRUE.equals(Access.get().underProcessing(state));
  }

  /** For a run that the probe did not see being queued. */
  private boolean waitsForWorker(Object id) {
    if (waitingForWorker == null) {
      waitingForWorker = Layout.waitingForWorker(controller.controller());
    }
    return waitingForWorker.contains(id);
  }

  /**
   * JOSDK runs nothing for a key that its cache lacks, unless it reconciles deletions too. Yet it
   * keeps a retry for good when a run fails after the primary's deletion.
   */
  private boolean canRun(String key, Object state) {
    return store.mayHold(key)
        || state != null && Access.get().eventing(state).name().contains("DELETE_EVENT");
  }

  private String phaseOf(String key, Object state, PrimaryFacts seen) {
    if (seen != null && seen.currentRun.get() != null) {
      return "running";
    } else if (!isBusy(state)) {
      return seen != null && seen.unhandled && !retries && canRun(key, state) ? "failed" : "idle";
    }
    Object id = Reflect.field(state, "id");
    Object retry = Access.get().retry(state);
    if (isSubmitted(state)) {
      return seen != null && seen.submitted || waitsForWorker(id) ? "queued" : "running";
    } else if (!canRun(key, state)) {
      return "idle";
    } else if (retry == null) {
      return "queued";
    }
    return !Reflect.<Boolean>call(retry, "isLastAttempt") || isRetryDue(id, retry, seen)
        ? "retrying"
        : "failed";
  }

  /** JOSDK's counters are the same before the last retry and after it. Only the timer differs. */
  private boolean isRetryDue(Object id, Object retry, PrimaryFacts seen) {
    Long due = nextRunAt(id, seen);
    Long interval = Reflect.optionalField(retry, "currentInterval");
    if (due == null || seen != null && seen.ranLastAttempt) {
      return false;
    }
    return interval == null || due <= now + interval + TIMER_SLACK_MS;
  }

  /** A task that has fired stays in JOSDK's map. */
  private Long nextRunAt(Object id, PrimaryFacts seen) {
    TimerTask task = timers.get(id);
    long due = task == null ? 0 : task.scheduledExecutionTime();
    boolean ranSince = seen != null && seen.lastRunAt >= due;
    return due < now - TIMER_SLACK_MS || ranSince ? null : due;
  }

  String phase(String key) {
    return phaseOf(key, stateOf(key), controller.primaries.getOrOutlived(key));
  }

  /** JOSDK keeps a retry's state from a failure until the next success. */
  boolean isFailing(String key) {
    PrimaryFacts seen = controller.primaries.getOrOutlived(key);
    return seen != null && seen.lastRunAt != 0
        ? seen.lastError != null
        : Reflect.field(stateOf(key), "retry") != null;
  }

  /** Null for one that a rate limit or a standby holds back, since it waits for no worker. */
  private Long queuedAt(String key) {
    PrimaryFacts seen = controller.primaries.getOrOutlived(key);
    if (!isSubmitted(stateOf(key))) {
      return null;
    } else if (seen != null && seen.submitted) {
      return seen.queuedAt;
    }
    // It was queued before the probe came, unless the probe has forgotten it.
    return controller.primaries.evicted() ? null : controller.recordedSince;
  }

  /** The protocol's phases, with the time of the primary that has waited longest. */
  Map<String, Integer> countPhases(Json described) {
    Map<String, Integer> counts = new TreeMap<>();
    long[] oldest = {Long.MAX_VALUE};
    forEachBusy(
        (key, phase) -> {
          if (store.has(key) && !phase.equals("idle")) {
            counts.merge(phase, 1, Integer::sum);
            Long since = phase.equals("queued") ? queuedAt(key) : null;
            oldest[0] = since == null ? oldest[0] : Math.min(oldest[0], since);
          }
        });
    outlived().forEach(key -> counts.merge("running", 1, Integer::sum));
    counts.put(
        "idle", Math.max(0, store.size() - counts.values().stream().reduce(0, Integer::sum)));
    described.with("oldestQueuedAt", oldest[0] == Long.MAX_VALUE ? null : oldest[0]);
    return counts;
  }

  boolean hasState(String key) {
    return stateOf(key) != null || controller.primaries.outlivedKeys().contains(key);
  }

  Json addTo(Json primary, String key) {
    Object id = ids.apply(key);
    String phase = phase(key);
    PrimaryFacts seen = controller.primaries.getOrOutlived(key);
    Integer attempt = Reflect.call(Reflect.field(states.get(id), "retry"), "getAttemptCount");
    primary
        .with("phase", phase)
        .with("queuedAt", phase.equals("queued") ? queuedAt(key) : null)
        .with("attempt", attempt == null || attempt == 0 ? null : attempt)
        .with("nextRunAt", phase.equals("running") ? null : nextRunAt(id, seen));
    if (seen != null) {
      boolean began = phase.equals("running") && seen.currentRun.get() != null;
      seen.addOutcomeTo(primary.with("runningSince", began ? seen.runningSince : null));
      primary.some(
          "runs", seen.runs().stream().map(WorkflowTrace::get).collect(Collectors.toList()));
    }
    return primary;
  }
}
