package dev.cacheglass.agent.routes;

import dev.cacheglass.agent.facts.ControllerFacts;
import dev.cacheglass.agent.facts.PrimaryFacts;
import dev.cacheglass.agent.facts.WorkflowTrace;
import dev.cacheglass.agent.http.Request;
import dev.cacheglass.agent.josdk.Access;
import dev.cacheglass.agent.josdk.Resources;
import dev.cacheglass.agent.josdk.Store;
import dev.cacheglass.agent.support.Json;
import dev.cacheglass.agent.support.Unreadable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/** The routes primaries and nodes. */
final class PrimaryRoutes {
  private PrimaryRoutes() {}

  static Json primaries(Request request, ControllerFacts controller) {
    var page = new Page<Object>(request);
    var selector = new LabelSelector(request.text("labelSelector"));
    Predicate<String> contains = request.contains();
    String only = request.text("key");
    String phase = request.text("phase");
    boolean deleting = request.flag("deleting");
    boolean failing = request.flag("failing");
    String node = request.text("node");
    String nodeState = request.text("nodeState");
    var processing = new Processing(controller);
    BiConsumer<String, Object> offer =
        (key, object) -> {
          if (contains.test(key)
              && (phase == null || phase.equals(processing.phase(key)))
              && (!failing || processing.isFailing(key))
              && selector.matches(object)
              && (!deleting || isDeleting(object))
              && (node == null && nodeState == null
                  || left(controller.primaries.get(key), node, nodeState))) {
            page.offer(key, object);
          }
        };
    Store store = controller.primaryStore();
    if (only == null) {
      Set<String> keys = request.keys();
      store.forEach(keys, offer);
      processing
          .outlived()
          .filter(key -> keys == null || keys.contains(key))
          .forEach(key -> offer.accept(key, null));
    } else if (store.has(only) || processing.hasState(only)) {
      // JOSDK keeps state for primaries long deleted, so such keys are shown only when asked for.
      offer.accept(only, store.get(only));
    }
    return page.answer(
        item -> {
          Json primary =
              Json.of("controller", controller.name)
                  .with("key", item.key)
                  .with("cached", item.value != null);
          try {
            Resources.addIdentity(primary, Resources.metadata(item.value));
          } catch (Unreadable expected) {
            // One broken object still has its row.
          }
          return processing.addTo(primary, item.key);
        });
  }

  private static boolean isDeleting(Object primary) {
    try {
      return Access.get().deletionTimestamp(Resources.metadata(primary)) != null;
    } catch (Unreadable e) {
      return false;
    }
  }

  private static boolean left(PrimaryFacts primary, String node, String state) {
    var found = new AtomicBoolean();
    for (WorkflowTrace run : primary == null ? List.<WorkflowTrace>of() : primary.latestRuns()) {
      run.forEachState(
          (name, actual) ->
              found.compareAndSet(
                  false,
                  (node == null || node.equals(name)) && (state == null || state.equals(actual))));
    }
    return found.get();
  }

  static Json nodes(ControllerFacts controller) {
    Map<List<String>, Map<String, Integer>> counts = new LinkedHashMap<>();
    for (PrimaryFacts primary : controller.primaries.all()) {
      for (WorkflowTrace run : primary.latestRuns()) {
        run.forEachState(
            (node, state) ->
                counts
                    .computeIfAbsent(
                        List.of(run.shape.id(), run.kind, node), first -> new TreeMap<>())
                    .merge(state, 1, Integer::sum));
      }
    }
    List<Json> items = new ArrayList<>();
    counts.forEach(
        (key, states) ->
            items.add(
                Json.of("workflow", key.get(0))
                    .with("kind", key.get(1))
                    .with("node", key.get(2))
                    .with("states", states)));
    return Json.of("items", items);
  }
}
