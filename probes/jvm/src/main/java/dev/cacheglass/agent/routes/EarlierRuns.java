package dev.cacheglass.agent.routes;

import dev.cacheglass.agent.facts.ControllerFacts;
import dev.cacheglass.agent.josdk.Code;
import dev.cacheglass.agent.record.Worker;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Finds the threads of runs that began before the probe recorded. JOSDK names a run's thread after
 * its controller, but nothing tells its primary, so threads and primaries are paired in order.
 */
final class EarlierRuns {
  private static final String WORKFLOW =
      "io.javaoperatorsdk.operator.processing.dependent.workflow.";

  final List<Worker> workers = new ArrayList<>();

  /** The threads are in different places, so it matters that the pairing is a guess. */
  final boolean unpaired;

  EarlierRuns(ControllerFacts controller, List<String> primaries, Set<Thread> known) {
    Map<Thread, StackTraceElement[]> stacks = new TreeMap<>(Comparator.comparing(Thread::getId));
    stacks.putAll(Thread.getAllStackTraces());
    stacks.keySet().removeAll(known);
    Iterator<String> rest = primaries.iterator();
    List<String> inWorkflow = new ArrayList<>();
    Set<Object> places = new HashSet<>();
    stacks.forEach(
        (thread, stack) -> {
          String name = "ReconcilerExecutor-" + controller.configuredName() + "-" + thread.getId();
          if (thread.getName().equalsIgnoreCase(name) && rest.hasNext()) {
            String primary = rest.next();
            workers.add(new Worker(thread, primary, null));
            places.add(ownFrames(stack));
            if (passes(stack, WORKFLOW + "AbstractWorkflowExecutor")) {
              inWorkflow.add(primary);
            }
          }
        });
    Set<Object> nodePlaces = new HashSet<>();
    int nodes = 0;
    for (var each : stacks.entrySet()) {
      boolean isNode = !inWorkflow.isEmpty() && passes(each.getValue(), WORKFLOW + "NodeExecutor");
      String node = isNode ? nodeOf(controller, each.getValue()) : null;
      if (node != null) {
        workers.add(new Worker(each.getKey(), inWorkflow.get(nodes++ % inWorkflow.size()), node));
        nodePlaces.add(ownFrames(each.getValue()));
      }
    }
    unpaired = places.size() > 1 || inWorkflow.size() > 1 && nodePlaces.size() > 1;
  }

  private static boolean passes(StackTraceElement[] stack, String className) {
    return Arrays.stream(stack).anyMatch(frame -> frame.getClassName().equals(className));
  }

  private static List<StackTraceElement> ownFrames(StackTraceElement[] stack) {
    return Arrays.stream(stack)
        .filter(frame -> !Code.isLibrary(frame.getClassName()))
        .collect(Collectors.toList());
  }

  private static String nodeOf(ControllerFacts controller, StackTraceElement[] stack) {
    return controller.workflows().stream()
        .map(shape -> shape.nodeWithCode(className -> passes(stack, className)))
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }
}
