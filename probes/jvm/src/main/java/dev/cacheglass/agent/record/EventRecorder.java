package dev.cacheglass.agent.record;

import dev.cacheglass.agent.facts.Cause;
import dev.cacheglass.agent.facts.ControllerFacts;
import dev.cacheglass.agent.facts.Facts;
import dev.cacheglass.agent.facts.LastWrites;
import dev.cacheglass.agent.facts.PrimaryFacts;
import dev.cacheglass.agent.facts.SourceFacts;
import dev.cacheglass.agent.josdk.Access;
import dev.cacheglass.agent.josdk.FieldManagers;
import dev.cacheglass.agent.josdk.Filters;
import dev.cacheglass.agent.josdk.Hooks;
import dev.cacheglass.agent.josdk.Layout;
import dev.cacheglass.agent.josdk.Resources;
import java.util.Map;
import java.util.Objects;

/** Follows each event from its source to the primaries that it queues. */
final class EventRecorder {
  private static final Map<String, String> ACTIONS =
      Map.of("ADDED", "add", "UPDATED", "update", "DELETED", "delete");

  private final Facts facts;

  EventRecorder(Facts facts) {
    this.facts = facts;
  }

  Call begin(Activity thread, Object from, String action, Object before, Object object) {
    SourceFacts source = facts.source(from);
    if (source == null) {
      return null;
    }
    source.changed();
    if (source.secret) {
      facts.secrets.learn(object);
    }
    thread.delivery = new Delivery(source, action, before, object, thread.delivery);
    return new Call(thread, thread.delivery);
  }

  Call replay(Activity thread, Object from, Object action, Object object) {
    Delivery open = thread.delivery;
    boolean held = open == null || open.source.source() != from;
    return held ? begin(thread, from, ACTIONS.get(action.toString()), null, object) : null;
  }

  void map(Activity thread) {
    if (thread.delivery != null) {
      thread.delivery.reachedMapper = true;
    }
  }

  void end(Call call, Object from, Throwable thrown) {
    Delivery delivery = (Delivery) call.saved;
    call.thread.delivery = delivery.outer;
    SourceFacts source = delivery.source;
    source.changed();
    if (source.primary) {
      source.controller.changed();
    }
    Event event = delivery.event;
    event.fate = thrown != null ? "failed" : delivery.fate();
    event.filter = event.fate.equals("filtered") ? filterName(from, delivery) : null;
    event.error = facts.failures.of(thrown);
    if (delivery.before != null) {
      Object before = Resources.metadata(delivery.before);
      Object after = Resources.metadata(delivery.object);
      boolean resync = Objects.equals(Resources.version(before), Resources.version(after));
      event.manager = resync ? null : FieldManagers.behind(delivery.before, delivery.object);
      event.changes =
          facts.changes.offer(
              source, delivery.before, delivery.object, event.fate.equals("ownWrite"));
    }
    facts.history.add(event);
  }

  /** JOSDK joins the primary's update filter with its own, so the generations tell them apart. */
  private static String filterName(Object source, Delivery delivery) {
    String name = Filters.nameOf(delivery.filterType);
    if (!delivery.source.primary
        || !name.equals("onUpdate")
        || !delivery.source.filtersByGeneration()) {
      return name;
    }
    Object generation = Access.get().generation(Resources.metadata(delivery.object));
    Object earlier = Access.get().generation(Resources.metadata(delivery.before));
    boolean same = generation != null && generation.equals(earlier);
    return same || Layout.primaryUpdateFilter(source) == null ? Filters.GENERATION : name;
  }

  Call beginExternal(Activity thread, Object from) {
    SourceFacts source = facts.source(from);
    if (source == null || thread.cause != null) {
      return null;
    }
    thread.cause = Cause.event(source.id, null, null, null);
    return new Call(thread, source);
  }

  void endExternal(Call call) {
    call.thread.cause = null;
    ((SourceFacts) call.saved).changed();
  }

  Call beginTimer(Activity thread) {
    thread.cause = Cause.SCHEDULE;
    return new Call(thread, null);
  }

  Call remembering(Activity thread) {
    thread.housekeeping = true;
    return new Call(thread, null);
  }

  void remembered(Call call, Object temporaryCache) {
    call.thread.housekeeping = false;
    SourceFacts source = facts.source(Access.get().managedInformerEventSource(temporaryCache));
    if (source != null) {
      source.changed();
    }
  }

  void enqueue(Activity thread, Object processor, Object event) {
    ControllerFacts controller = facts.controller(Layout.controllerOfProcessor(processor));
    if (controller == null) {
      return;
    }
    String key = Resources.keyOfId(Access.get().relatedId(event));
    PrimaryFacts primary = controller.primaries.get(key);
    Cause cause = thread.cause;
    if (cause == null && thread.delivery != null) {
      cause = thread.delivery.event.mapTo(primary == null ? key : primary.key);
    }
    // A wrong mapper can name any number of primaries that do not exist.
    if (primary == null && controller.primaryStore().mayHold(key)) {
      primary = controller.primaries.getOrAdd(key);
    }
    if (primary != null) {
      if (thread.delivery != null) {
        thread.delivery.followEdit(primary);
      }
      primary.addCause(cause != null ? cause : Cause.UNSEEN_EVENT);
      controller.primaries.reweigh(primary);
      controller.changed();
    }
  }

  /** An event that its source is handling now. */
  static final class Delivery {
    final SourceFacts source;
    final Object before;
    final Object object;
    final Event event;
    final Delivery outer;
    String filterType;
    boolean reachedMapper;

    Delivery(SourceFacts source, String action, Object before, Object object, Delivery outer) {
      this.source = source;
      this.before = before;
      this.object = object;
      this.outer = outer;
      event = new Event(source, action, Resources.metadata(object));
    }

    void followEdit(PrimaryFacts primary) {
      if (source.primary && before != null) {
        Object old = Resources.metadata(before);
        Object current = Resources.metadata(object);
        if (!Objects.equals(Access.get().generation(old), Access.get().generation(current))) {
          primary.lastWrites.followEdit(
              LastWrites.number(Resources.version(old)),
              LastWrites.number(Resources.version(current)));
        }
      }
    }

    /** An event that meets neither a filter nor the mapper was held back as the operator's own. */
    String fate() {
      if (event.isMapped()) {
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
