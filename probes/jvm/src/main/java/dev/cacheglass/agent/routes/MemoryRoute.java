package dev.cacheglass.agent.routes;

import dev.cacheglass.agent.facts.Bodies;
import dev.cacheglass.agent.facts.SourceFacts;
import dev.cacheglass.agent.josdk.External;
import dev.cacheglass.agent.josdk.Resources;
import dev.cacheglass.agent.josdk.Store;
import dev.cacheglass.agent.memory.Budget;
import dev.cacheglass.agent.support.Json;
import dev.cacheglass.agent.support.Trees;
import dev.cacheglass.agent.support.Unreadable;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Weighs a cache as JSON, from a sample that is spread over it. */
final class MemoryRoute {
  private static final int SAMPLE = 200;
  private static final int HEAVIEST = 20;
  private static final int MAX_FIELDS = 2000;
  private static final long PATIENCE_NANOS = 1_000_000_000;

  private final Map<String, Tally> namespaces = new HashMap<>();
  private final Map<String, Long> fields = new HashMap<>();
  private final Tally all = new Tally();

  private MemoryRoute() {}

  static Json answer(SourceFacts source, Bodies bodies) {
    var route = new MemoryRoute();
    Store store = Store.of(source.source());
    if (store != null) {
      route.measure(source, store, bodies);
    }
    return route.describe();
  }

  private void measure(SourceFacts source, Store store, Bodies bodies) {
    int stride = Math.max(1, (store.size() + SAMPLE - 1) / SAMPLE);
    long start = System.nanoTime();
    store.forEach(
        (key, object) -> {
          Tally namespace =
              namespaces.computeIfAbsent(Resources.namespaceOf(key), any -> new Tally());
          namespace.objects++;
          if (all.objects++ % stride == 0 && System.nanoTime() - start < PATIENCE_NANOS) {
            Object resource = object instanceof External ? ((External) object).resource : object;
            try (Budget.Lease room = bodies.roomFor(resource)) {
              add(Bodies.tree(source.controller, resource), namespace);
            } catch (Unreadable expected) {
              // It counts as an object of the usual size.
            }
          }
        });
  }

  private void add(Object tree, Tally namespace) {
    long length = Trees.length(tree);
    for (Tally tally : List.of(all, namespace)) {
      tally.sampled++;
      tally.sampledBytes += length;
    }
    Trees.members(tree)
        .forEach(
            (name, value) -> {
              addField(Trees.step(name), value);
              Trees.members(value)
                  .forEach((inner, part) -> addField(Trees.step(name) + Trees.step(inner), part));
            });
  }

  private void addField(String path, Object value) {
    if (fields.size() < MAX_FIELDS || fields.containsKey(path)) {
      fields.merge(path, Trees.length(value), Long::sum);
    }
  }

  private long bytesOf(Tally tally) {
    Tally measured = tally.sampled > 0 ? tally : all;
    return measured.sampledBytes * tally.objects / Math.max(1, measured.sampled);
  }

  private Json describe() {
    Stream<Json> byNamespace =
        namespaces.entrySet().stream()
            .map(
                each ->
                    Json.of("namespace", each.getKey())
                        .with("objects", each.getValue().objects)
                        .with("bytes", bytesOf(each.getValue())));
    Stream<Json> byField =
        fields.entrySet().stream()
            .map(
                each ->
                    Json.of("path", each.getKey())
                        .with("bytes", each.getValue() * all.objects / all.sampled));
    return Json.of("objects", all.objects)
        .with("bytes", bytesOf(all))
        .with("sampled", all.sampled)
        .with("namespaces", heaviest(byNamespace))
        .with("fields", heaviest(byField));
  }

  private static List<Json> heaviest(Stream<Json> items) {
    return items
        .sorted(Comparator.comparing(item -> -(Long) item.get("bytes")))
        .limit(HEAVIEST)
        .collect(Collectors.toList());
  }

  private static final class Tally {
    private int objects;
    private int sampled;
    private long sampledBytes;
  }
}
