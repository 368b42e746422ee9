package dev.cacheglass.agent.record;

import dev.cacheglass.agent.facts.ControllerFacts;
import dev.cacheglass.agent.facts.Facts;
import dev.cacheglass.agent.facts.History;
import dev.cacheglass.agent.facts.PrimaryFacts;
import dev.cacheglass.agent.facts.SourceFacts;
import dev.cacheglass.agent.josdk.Filters;
import dev.cacheglass.agent.josdk.Hooks;
import dev.cacheglass.agent.josdk.Layout;
import dev.cacheglass.agent.josdk.Resources;
import dev.cacheglass.agent.support.Json;
import dev.cacheglass.agent.support.Reflect;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Follows each event from its source to the primaries that it queues. */
final class EventRecorder {
  private static final Map<String, String> ACTIONS =
      Map.of("ADDED", "add", "UPDATED", "update", "DELETED", "delete");

  private final Facts facts;

  EventRecorder(Facts facts) {
    this.facts = facts;
  }

  void register(Recorder recorder) {
    recorder.around(Hooks.ADD, call -> begin(call, "add", null, call.first), this::end);
    recorder.around(
        Hooks.UPDATE, call -> begin(call, "update", call.first, call.second), this::end);
    recorder.around(Hooks.DELETE, call -> begin(call, "delete", null, call.first), this::end);
    recorder.around(Hooks.REPLAY, this::replay, this::end);
    recorder.onEntry(Hooks.MAP, this::map);
    recorder.around(Hooks.EXTERNAL, this::beginExternal, this::endExternal);
    recorder.around(
        Hooks.TIMER,
        call -> call.thread.cause = Json.of("kind", "schedule"),
        call -> call.thread.cause = null);
    recorder.around(Hooks.TEMPORARY, call -> call.thread.housekeeping = true, this::remembered);
    recorder.onEntry(Hooks.ENQUEUE, this::enqueue);
  }

  private void begin(Call call, String action, Object before, Object object) {
    SourceFacts source = facts.source(call.self);
    if (source == null) {
      return;
    }
    source.changed();
    if (source.secret) {
      facts.secrets.learn(object);
    }
    var event = new Event(source, action, before, object, call.thread.event);
    call.thread.event = event;
    call.saved = event;
  }

  private void replay(Call call) {
    Event open = call.thread.event;
    if (open == null || open.source.source() != call.self) {
      begin(call, ACTIONS.get(call.first.toString()), null, call.second);
    }
  }

  private void map(Call call) {
    if (call.thread.event != null) {
      call.thread.event.reachedMapper = true;
    }
  }

  private void end(Call call) {
    Event event = (Event) call.saved;
    if (event == null) {
      return;
    }
    call.thread.event = event.outer;
    SourceFacts source = event.source;
    source.changed();
    if (source.primary) {
      source.controller.changed();
    }
    String fate = call.thrown != null ? "failed" : event.fate();
    Json entry =
        Json.of("type", "event")
            .with("controller", source.controller.name)
            .with("source", source.id)
            .with("key", event.key)
            .with("action", event.action)
            .with("resourceVersion", event.version)
            .with("uid", Reflect.call(event.metadata, "getUid"))
            .with("owners", Resources.owners(event.metadata))
            .with("fate", fate)
            .with("filter", fate.equals("filtered") ? filterName(call.self, event) : null)
            .with("primaries", event.primaries)
            .with("error", facts.failures.of(call.thrown));
    if (event.before != null) {
      entry.with("changes", facts.changes.offer(source, event.before, event.object));
    }
    facts.history.add(entry);
  }

  /** JOSDK joins the primary's update filter with its own, so the generations tell them apart. */
  private static String filterName(Object source, Event event) {
    String name = Filters.nameOf(event.filterType);
    if (!event.source.primary || !name.equals("onUpdate") || !Layout.filtersByGeneration(source)) {
      return name;
    }
    Object generation = Reflect.call(event.metadata, "getGeneration");
    Object earlier = Reflect.call(Resources.metadata(event.before), "getGeneration");
    boolean same = generation != null && generation.equals(earlier);
    return same || Layout.primaryUpdateFilter(source) == null ? Filters.GENERATION : name;
  }

  private void beginExternal(Call call) {
    SourceFacts source = facts.source(call.self);
    if (source != null && call.thread.cause == null) {
      call.thread.cause = Json.of("kind", "event").with("source", source.id);
      call.saved = source;
    }
  }

  private void endExternal(Call call) {
    if (call.saved != null) {
      call.thread.cause = null;
      ((SourceFacts) call.saved).changed();
    }
  }

  private void remembered(Call call) {
    call.thread.housekeeping = false;
    SourceFacts source = facts.source(Reflect.field(call.self, "managedInformerEventSource"));
    if (source != null) {
      source.changed();
    }
  }

  private void enqueue(Call call) {
    ControllerFacts controller = facts.controller(Layout.controllerOfProcessor(call.self));
    if (controller == null) {
      return;
    }
    String key = Resources.keyOfId(Reflect.call(call.first, "getRelatedCustomResourceID"));
    Event event = call.thread.event;
    Json cause = call.thread.cause;
    if (cause == null && event != null) {
      cause = event.mappedTo(key);
    }
    PrimaryFacts primary = controller.primaries.get(key);
    // A wrong mapper can name any number of primaries that do not exist.
    if (primary == null && controller.mayHold(key)) {
      primary = controller.primary(key);
    }
    if (primary != null) {
      primary.addCause(cause != null ? cause : Json.of("kind", "event"));
      controller.changed();
    }
  }

  /** An event that its source is handling now. */
  static final class Event {
    final SourceFacts source;
    final String action;
    final Object before;
    final Object object;
    final Object metadata;
    final String key;
    final String version;
    final Event outer;
    List<String> primaries;
    String filterType;
    boolean reachedMapper;

    Event(SourceFacts source, String action, Object before, Object object, Event outer) {
      this.source = source;
      this.action = action;
      this.before = before;
      this.object = object;
      this.outer = outer;
      metadata = Resources.metadata(object);
      key = Resources.keyOfMetadata(metadata);
      version = Resources.version(metadata);
    }

    Json mappedTo(String primary) {
      if (primaries == null) {
        primaries = new ArrayList<>(1);
      }
      if (primaries.size() < History.MAX_LIST) {
        primaries.add(primary);
      }
      return Json.of("kind", "event")
          .with("source", source.id)
          .with("key", key)
          .with("action", action)
          .with("resourceVersion", version);
    }

    /** An event that meets neither a filter nor the mapper was held back as the operator's own. */
    String fate() {
      if (primaries != null) {
        return "mapped";
      } else if (filterType != null) {
        return "filtered";
      } else if (Hooks.MAP.missing() || Hooks.ENQUEUE.missing()) {
        return "unknown";
      }
      return reachedMapper ? "unmapped" : "ownWrite";
    }
  }
}
