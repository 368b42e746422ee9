package dev.cacheglass.agent.routes;

import dev.cacheglass.agent.facts.ControllerFacts;
import dev.cacheglass.agent.facts.PrimaryFacts;
import dev.cacheglass.agent.http.Request;
import dev.cacheglass.agent.josdk.Stacks;
import dev.cacheglass.agent.record.Recorder;
import dev.cacheglass.agent.record.Worker;
import dev.cacheglass.agent.support.Freezes;
import dev.cacheglass.agent.support.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Takes the stacks of running reconciles. That pauses threads, so it is done once a second at most.
 */
final class StacksRoute {
  private static final long INTERVAL_MS = 1000;
  private static final long FORGET_MS = 600_000;

  private final Recorder recorder;
  private final Freezes freezes = new Freezes();
  private final Map<ControllerFacts, Sample> samples = new ConcurrentHashMap<>();

  StacksRoute(Recorder recorder) {
    this.recorder = recorder;
  }

  /** To be called every second. */
  void tidy(List<ControllerFacts> controllers) {
    freezes.tick();
    samples.keySet().retainAll(controllers);
    samples.values().removeIf(sample -> System.currentTimeMillis() - sample.at > FORGET_MS);
  }

  synchronized Json answer(Request request, ControllerFacts controller) {
    String only = request.text("key");
    Map<String, Long> running = running(controller);
    Sample sample = samples.get(controller);
    if (sample == null || System.currentTimeMillis() - sample.at >= INTERVAL_MS) {
      sample = take(controller, running, sample);
      samples.put(controller, sample);
      // A run that has ended meanwhile may have been given the stack of its successor.
      running = running(controller);
    }
    List<Json> items = new ArrayList<>();
    for (var each : sample.runs.entrySet()) {
      SampledRun run = each.getValue();
      if ((only == null || only.equals(each.getKey()))
          && run.start.equals(running.get(each.getKey()))) {
        long held = Math.min(sample.at - run.start, run.suspendedMs + run.frozenMs);
        items.add(
            Json.of("primary", each.getKey())
                .with("at", sample.at)
                .with("heldMs", held > 0 ? held : null)
                .flag("unpaired", run.unpaired)
                .with("stacks", run.stacks));
      }
    }
    return Json.of("items", items);
  }

  /** The keys that are running, each with the start of its run, or else of the probe's record. */
  private static Map<String, Long> running(ControllerFacts controller) {
    Map<String, Long> running = new TreeMap<>();
    Consumer<String> add =
        key -> {
          PrimaryFacts seen = controller.primaries.getOrOutlived(key);
          boolean began = seen != null && seen.currentRun.get() != null;
          running.put(key, began ? seen.runningSince : controller.recordedSince);
        };
    var processing = new Processing(controller);
    processing.forEachBusy(
        (key, phase) -> {
          if (phase.equals("running")) {
            add.accept(key);
          }
        });
    processing.outlived().forEach(add);
    return running;
  }

  private Sample take(ControllerFacts controller, Map<String, Long> running, Sample previous) {
    var sample = new Sample();
    running.forEach(
        (key, start) -> sample.runs.put(key, new SampledRun(start, freezes.millisSince(start))));
    List<Worker> workers = recorder.workers(controller);
    List<String> unseen = new ArrayList<>(running.keySet());
    unseen.removeIf(key -> running.get(key) != controller.recordedSince);
    workers.forEach(worker -> unseen.remove(worker.primary));
    if (!unseen.isEmpty()) {
      Set<Thread> known = workers.stream().map(worker -> worker.thread).collect(Collectors.toSet());
      var earlier = new EarlierRuns(controller, unseen, known);
      workers.addAll(earlier.workers);
      unseen.forEach(key -> sample.runs.get(key).unpaired = earlier.unpaired);
    }
    workers.sort(Comparator.comparing(worker -> Objects.toString(worker.node, "")));
    for (Worker worker : workers) {
      SampledRun run = sample.runs.get(worker.primary);
      if (run != null) {
        run.stacks.add(Stacks.of(worker.thread).with("node", worker.node));
      }
    }
    sample.runs.forEach((key, run) -> countSuspension(key, run, sample.at, previous));
    return sample;
  }

  /** A run that is suspended now counts as suspended since it was last looked at. */
  private static void countSuspension(String key, SampledRun run, long now, Sample previous) {
    SampledRun before = previous == null ? null : previous.runs.get(key);
    boolean same = before != null && before.start.equals(run.start);
    run.suspendedMs = same ? before.suspendedMs : 0;
    if (run.stacks.stream().anyMatch(stack -> stack.get("state").equals("suspended"))) {
      run.suspendedMs += now - (same ? previous.at : run.start);
    }
  }

  private static final class Sample {
    private final long at = System.currentTimeMillis();
    private final Map<String, SampledRun> runs = new TreeMap<>();
  }

  private static final class SampledRun {
    private final Long start;
    private final long frozenMs;
    private final List<Json> stacks = new ArrayList<>();
    private long suspendedMs;
    private boolean unpaired;

    SampledRun(long start, long frozenMs) {
      this.start = start;
      this.frozenMs = frozenMs;
    }
  }
}
