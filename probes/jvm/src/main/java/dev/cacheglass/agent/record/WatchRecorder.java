package dev.cacheglass.agent.record;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.cacheglass.agent.facts.Facts;
import dev.cacheglass.agent.facts.Failures;
import dev.cacheglass.agent.facts.SourceFacts;
import dev.cacheglass.agent.facts.WatchFacts;
import dev.cacheglass.agent.josdk.Hooks;
import dev.cacheglass.agent.josdk.Layout;
import dev.cacheglass.agent.josdk.Resources;
import dev.cacheglass.agent.support.Json;
import dev.cacheglass.agent.support.Reflect;
import dev.cacheglass.agent.support.WeakIdentityMap;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Records the lists and watches of the informers that belong to a controller. */
public final class WatchRecorder {
  private final Facts facts;
  private final WeakIdentityMap<WatchFacts> byReflector = new WeakIdentityMap<>();
  private final WeakIdentityMap<WatchFacts> byManager = new WeakIdentityMap<>();

  WatchRecorder(Facts facts) {
    this.facts = facts;
  }

  /** Null until the reflector has done something. */
  public WatchFacts known(Object reflector) {
    return byReflector.get(reflector);
  }

  void register(Recorder recorder) {
    recorder.onEntry(
        Hooks.LIST,
        ofReflector(
            (watch, call) -> watch.listing(Reflect.field(call.self, "lastSyncResourceVersion"))));
    recorder.onEntry(Hooks.LISTED, ofReflector(WatchRecorder::listed));
    recorder.onEntry(Hooks.LIST_ERROR, ofReflector(this::gaveUp));
    recorder.onEntry(Hooks.WATCH_START, ofManager(WatchRecorder::watching));
    recorder.onEntry(Hooks.WATCH_OPEN, ofManager((watch, call) -> watch.opened()));
    recorder.onExit(Hooks.WATCH_MESSAGE, ofManager(this::received));
    recorder.onEntry(
        Hooks.WATCH_STATUS, ofManager((watch, call) -> watch.failed(status(call.first), false)));
    recorder.onEntry(Hooks.WATCH_END, ofManager(this::ended));
  }

  private Consumer<Call> ofReflector(BiConsumer<WatchFacts, Call> handler) {
    return call -> {
      WatchFacts watch = watchOf(call.self);
      if (watch != null) {
        handler.accept(watch, call);
      }
    };
  }

  private Consumer<Call> ofManager(BiConsumer<WatchFacts, Call> handler) {
    return call -> {
      WatchFacts watch = byManager.get(call.self);
      if (watch == null) {
        watch = watchOf(Layout.reflectorOfWatch(call.self));
        if (watch == null) {
          return;
        }
        byManager.putIfAbsent(call.self, watch);
      }
      handler.accept(watch, call);
    };
  }

  /** Null for the reflector of an informer that belongs to no controller. */
  private WatchFacts watchOf(Object reflector) {
    WatchFacts watch = known(reflector);
    if (watch == null && reflector != null) {
      SourceFacts source = facts.source(Layout.sourceOfReflector(reflector));
      if (source != null) {
        String namespace = Reflect.call(Reflect.field(reflector, "listerWatcher"), "getNamespace");
        boolean namespaced = !Boolean.FALSE.equals(source.type.get("namespaced"));
        watch =
            byReflector.putIfAbsent(
                reflector, new WatchFacts(facts, source, namespaced ? namespace : null));
      }
    }
    return watch;
  }

  /** A streaming list starts its watch first, and has listed nothing by then. */
  private static void listed(WatchFacts watch, Call call) {
    if (Reflect.optionalField(call.self, "watchListState") == null) {
      watch.listed((String) call.first);
    }
  }

  private static void watching(WatchFacts watch, Call call) {
    watch.watching(Reflect.<AtomicReference<String>>field(call.self, "resourceVersion").get());
  }

  private void gaveUp(WatchFacts watch, Call call) {
    String raw = Reflect.optionalCall(call.second, "getRawWatchMessage");
    watch.failed(thrown((Throwable) call.second).with("key", keyIn(raw)), raw != null);
    facts.stateChanged();
  }

  /** The object in a watch message that the client could not decode. */
  private static String keyIn(String message) {
    try {
      JsonObject metadata = objectIn(message).getAsJsonObject("metadata");
      String namespace = metadata.has("namespace") ? metadata.get("namespace").getAsString() : null;
      return Resources.key(namespace, metadata.get("name").getAsString());
    } catch (RuntimeException withoutObject) {
      return null;
    }
  }

  private static JsonObject objectIn(String message) {
    return JsonParser.parseString(message).getAsJsonObject().getAsJsonObject("object");
  }

  private void received(WatchFacts watch, Call call) {
    if (call.thrown != null) {
      watch.failed(thrown(call.thrown).with("key", keyIn((String) call.first)), true);
      return;
    }
    String type = Reflect.call(call.result, "getType");
    if (!"ERROR".equals(type) && !"BOOKMARK".equals(type)) {
      watch.received(null);
      return;
    }
    Object object = Reflect.call(call.result, "getObject");
    if ("ERROR".equals(type)) {
      // The client may have decoded the Status as something else, so the text is the evidence.
      JsonObject sent = objectIn((String) call.first);
      watch.failed(
          Json.of("code", sent.get("code"))
              .with("reason", sent.get("reason"))
              .with(
                  "message",
                  sent.has("message")
                      ? facts.failures.message(sent.get("message").getAsString())
                      : null)
              .with("payloadType", object == null ? null : object.getClass().getName()),
          true);
    } else {
      watch.received(Resources.version(Resources.metadata(object)));
    }
  }

  private void ended(WatchFacts watch, Call call) {
    if (call.second != Reflect.field(call.self, "latestRequestState")) {
      return;
    }
    boolean closedByClient = Reflect.<AtomicBoolean>field(call.second, "closed").get();
    if (call.first == null || closedByClient) {
      watch.closed();
    } else {
      watch.failed(thrown((Throwable) call.first), false);
    }
  }

  private Json status(Object status) {
    return Json.of("code", Reflect.call(status, "getCode"))
        .with("reason", Reflect.call(status, "getReason"))
        .with("message", facts.failures.message(Reflect.call(status, "getMessage")));
  }

  private Json thrown(Throwable thrown) {
    List<Throwable> chain = Failures.chain(thrown);
    for (Throwable each : chain) {
      Integer code = Failures.code(each);
      Object status = code == null ? null : Reflect.optionalCall(each, "getStatus");
      if (code != null) {
        return status != null ? status(status) : Json.of("code", code);
      }
    }
    Throwable root = chain.get(chain.size() - 1);
    return Json.of("reason", root.getClass().getSimpleName())
        .with("message", facts.failures.message(root.getMessage()));
  }
}
