package dev.cacheglass.agent.routes;

import dev.cacheglass.agent.facts.Facts;
import dev.cacheglass.agent.facts.SourceFacts;
import dev.cacheglass.agent.facts.WatchFacts;
import dev.cacheglass.agent.josdk.Code;
import dev.cacheglass.agent.josdk.Index;
import dev.cacheglass.agent.josdk.InformerStore;
import dev.cacheglass.agent.josdk.Layout;
import dev.cacheglass.agent.josdk.Store;
import dev.cacheglass.agent.record.WatchRecorder;
import dev.cacheglass.agent.support.Json;
import dev.cacheglass.agent.support.Reflect;
import dev.cacheglass.agent.support.Unreadable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;

/** Describes an event source. */
final class SourceState {
  private static final int SAMPLE = 5;
  private static final long SAMPLE_LIFE_MS = 60_000;

  private final Facts facts;
  private final WatchRecorder watches;

  SourceState(Facts facts, WatchRecorder watches) {
    this.facts = facts;
    this.watches = watches;
  }

  Json describe(SourceFacts known, Json code, Object operatorsServer) {
    Object source = known.source();
    var parts = new Parts();
    parts
        .json
        .with("id", known.id)
        .with("name", known.name)
        .with("kind", kind(source))
        .with("type", known.type);
    parts
        .json
        .flag("dynamic", known.dynamic)
        .with("code", code != null ? code : Code.ofUser(source));
    parts.add("size", () -> size(known, parts.json));
    parts.add(
        "indexes",
        () -> Index.of(source).stream().map(Index::describe).collect(Collectors.toList()),
        List.of());
    parts.add("informers", () -> known.informer ? informers(source) : List.of(), List.of());
    if (known.informer) {
      parts.add("startedBy", () -> startedBy(known, code));
      parts.add("server", () -> otherServer(source, operatorsServer));
      parts.add("namespaces", () -> namespaces(source));
      parts.add("labelSelector", () -> Layout.labelSelector(source));
      parts.add("fieldSelector", () -> Layout.fieldSelector(source));
      parts.add("temporarySize", () -> Layout.temporaryCache(source).size());
    } else if (kind(source).equals("polling")) {
      parts.add("polling", () -> polling(source));
    }
    return parts.finish();
  }

  /** JOSDK starts an informer only for an event source, so there is no implicit one. */
  private Json startedBy(SourceFacts known, Json dependent) {
    Json line = facts.madeAt.get(known.source());
    Json reconciler = Code.of(Reflect.field(known.controller.controller(), "reconciler"));
    return Json.of("via", "watch")
        .with("code", line != null ? line : dependent != null ? dependent : reconciler);
  }

  private static String otherServer(Object source, Object operatorsServer) {
    String server = Layout.serverOfSource(source);
    return server.equals(operatorsServer) ? null : server;
  }

  private static String kind(Object source) {
    if (Reflect.is(source, "ManagedInformerEventSource")) {
      return "informer";
    } else if (Reflect.is(source, "PollingEventSource")
        || Reflect.is(source, "PerResourcePollingEventSource")) {
      return "polling";
    }
    boolean inbound =
        Reflect.is(source, "CachingInboundEventSource")
            || Reflect.is(source, "SimpleInboundEventSource");
    return inbound ? "inbound" : "other";
  }

  private static Json polling(Object source) {
    AtomicBoolean healthy = Reflect.optionalField(source, "healthy");
    return Json.of("periodMs", Layout.pollingPeriod(source))
        .with("healthy", healthy == null ? null : healthy.get());
  }

  private Integer size(SourceFacts known, Json json) {
    Store store = Store.of(known.source());
    if (store == null) {
      return null;
    }
    int size = store.size();
    json.flag("bounded", store.bounded());
    if (known.informer && size > 0 && !store.bounded()) {
      sample(known, (InformerStore) store);
      json.with(
          "approximateBytes",
          known.bytesPerObject == 0 ? null : (long) known.bytesPerObject * size);
    }
    return size;
  }

  private void sample(SourceFacts known, InformerStore store) {
    if (System.currentTimeMillis() - known.sampledAt < SAMPLE_LIFE_MS) {
      return;
    }
    known.sampledAt = System.currentTimeMillis();
    try {
      known.bytesPerObject =
          (int)
              store
                  .sample(SAMPLE)
                  .mapToLong(object -> facts.bodies.length(known, object))
                  .average()
                  .orElse(0);
    } catch (Unreadable e) {
      known.bytesPerObject = 0;
    }
  }

  /** Namespaces can change at run time, so the settings count only until there are informers. */
  private static Set<String> namespaces(Object source) {
    Set<String> namespaces = Layout.informers(source).keySet();
    if (namespaces.isEmpty()) {
      namespaces =
          new TreeSet<>(
              Reflect.<Set<String>>call(Layout.informerSettings(source), "getNamespaces"));
    }
    return namespaces.isEmpty() || namespaces.stream().anyMatch(name -> name.startsWith("JOSDK_"))
        ? null
        : namespaces;
  }

  private List<Json> informers(Object source) {
    List<Json> informers = new ArrayList<>();
    Layout.informers(source)
        .forEach((namespace, informer) -> informers.add(informer(namespace, informer)));
    return informers;
  }

  private Json informer(String namespace, Object informer) {
    Object reflector = Reflect.field(informer, "reflector");
    Json json =
        Json.of("namespace", namespace.equals(Layout.ALL_NAMESPACES) ? null : namespace)
            .with("size", InformerStore.sizeOf(informer))
            .with("running", Reflect.call(informer, "isRunning"))
            .with("synced", Reflect.call(informer, "hasSynced"))
            .with("connected", Layout.watchIsOpen(reflector))
            .with("resourceVersion", Reflect.call(informer, "lastSyncResourceVersion"))
            .with("stoppedBy", facts.failures.of(fatalError(reflector)));
    WatchFacts watch = watches.known(reflector);
    if (watch != null) {
      watch.addTo(json);
    }
    return json;
  }

  private static Throwable fatalError(Object reflector) {
    try {
      Reflect.<CompletableFuture<?>>field(reflector, "stopFuture").getNow(null);
      return null;
    } catch (CompletionException e) {
      return e.getCause();
    }
  }
}
