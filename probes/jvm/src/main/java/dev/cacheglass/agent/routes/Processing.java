package dev.cacheglass.agent.routes;

import dev.cacheglass.agent.facts.ControllerFacts;
import dev.cacheglass.agent.facts.PrimaryFacts;
import dev.cacheglass.agent.facts.WorkflowTrace;
import dev.cacheglass.agent.josdk.Layout;
import dev.cacheglass.agent.josdk.Resources;
import dev.cacheglass.agent.josdk.Store;
import dev.cacheglass.agent.support.Json;
import dev.cacheglass.agent.support.Reflect;
import java.util.HashMap;
import java.util.Map;
import java.util.TimerTask;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Where the primaries of one controller stand. It reads the processor's fields without its lock,
 * which can be held across an API call; a torn reading is put right by the next.
 */
final class Processing {
  /** A timer that is due has a moment before its thread queues the run. */
  private static final long TIMER_SLACK_MS = 2000;

  private final ControllerFacts controller;
  private final Map<Object, Object> states;
  private final Map<Object, TimerTask> timers;
  private final boolean retries;
  private final long now = System.currentTimeMillis();

  /** Most primaries are idle, so only the others are listed. */
  private final Map<String, String> busy = new HashMap<>();

  Processing(ControllerFacts controller) {
    this.controller = controller;
    states = Layout.resourceStates(controller.controller());
    timers = Layout.timers(controller.controller());
    retries = Reflect.path(controller.controller(), "eventProcessor", "retry") != null;
    states.forEach(
        (id, state) -> {
          if (Reflect.<Boolean>field(state, "underProcessing")
              || Reflect.field(state, "retry") != null
              || hasEvent(state)) {
            String key = Resources.keyOfId(id);
            busy.put(key, phaseOf(id, state, controller.primaries.get(key)));
          }
        });
    controller.primaries.all().forEach(
 seen -> {
 String key = seen.key;
          if (seen.currentRun.get() != null) {
            busy.put(key, "running");
          } else if (seen.unhandled && !retries) {
            busy.putIfAbsent(key, "failed");
          }
        });
  }

  private static boolean hasEvent(Object state) {
    return Reflect.<Enum<?>>field(state, "eventing").name().equals("EVENT_PRESENT");
  }

  private String phaseOf(Object id, Object state, PrimaryFacts seen) {
    Object retry = Reflect.field(state, "retry");
    if (Reflect.<Boolean>field(state, "underProcessing")) {
      return seen != null && seen.submitted ? "queued" : "running";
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
    boolean ranSince = seen != null && seen.lastRunAt != null && seen.lastRunAt >= due;
    return due < now - TIMER_SLACK_MS || ranSince ? null : due;
  }

  String phase(String key) {
    return busy.getOrDefault(key, "idle");
  }

  Map<String, Integer> countPhases(Store store) {
    Map<String, Integer> counts = new TreeMap<>();
    int idle = store.size();
    for (var each : busy.entrySet()) {
      if (store.has(each.getKey())) {
        counts.merge(each.getValue(), 1, Integer::sum);
        idle--;
      }
    }
    counts.put("idle", Math.max(0, idle));
    return counts;
  }

  boolean hasState(String key) {
    return states.containsKey(Resources.id(controller.controller(), key));
  }

  Json addTo(Json primary, String key) {
    Object id = Resources.id(controller.controller(), key);
    PrimaryFacts seen = controller.primaries.get(key);
    Integer attempt = Reflect.call(Reflect.field(states.get(id), "retry"), "getAttemptCount");
    primary
        .with("phase", phase(key))
        .with("attempt", attempt == null || attempt == 0 ? null : attempt)
        .with("nextRunAt", phase(key).equals("running") ? null : nextRunAt(id, seen));
    if (seen != null) {
      primary.with("lastRunAt", seen.lastRunAt).with("lastError", seen.lastError);
      primary.some(
          "runs", seen.runs().stream().map(WorkflowTrace::get).collect(Collectors.toList()));
    }
    return primary;
  }
}
