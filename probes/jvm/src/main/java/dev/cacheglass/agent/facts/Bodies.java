package dev.cacheglass.agent.facts;

import dev.cacheglass.agent.memory.Budget;
import dev.cacheglass.agent.memory.Footprint;
import dev.cacheglass.agent.redact.Redaction;
import dev.cacheglass.agent.redact.Scrubber;
import dev.cacheglass.agent.support.Json;
import dev.cacheglass.agent.support.Reflect;
import dev.cacheglass.agent.support.Trees;
import dev.cacheglass.agent.support.Unreadable;
import java.util.List;

/** Turns cached objects into trees, with the operator's own serializer and no lock held. */
public final class Bodies {
  private static final int MAX_VALUE = 200;

  private final Budget budget;
  private final Scrubber scrubber;

  Bodies(Budget budget, Scrubber scrubber) {
    this.budget = budget;
    this.scrubber = scrubber;
  }

  /** Room for the tree of an object, to be held for as long as the tree is. */
  public Budget.Lease roomFor(Object object) {
    return budget.lease(new Footprint(object, budget.largestLease()).toRead());
  }

  /** Not redacted: it must not leave the probe. It shares the object's strings, however long. */
  public static Object tree(ControllerFacts controller, Object object) {
    try {
      return Reflect.call(controller.serialization(), "convertValue", object, Object.class);
    } catch (Unreadable e) {
      // The serializer's message may quote a value, so only the type of the fault is told.
      List<Throwable> chain = Failures.chain(e);
      String cause = Unreadable.reason(chain.get(chain.size() - 1));
      throw new Unreadable("The operator's serializer failed on this object: " + cause);
    }
  }

  public Object redacted(SourceFacts source, Object object) {
    return source.redaction().apply(tree(source.controller, object), scrubber, Integer.MAX_VALUE);
  }

  /** One side of a difference, masked and then cut. */
  public Object excerpt(Redaction redaction, Object value) {
    Object shown = redaction.apply(value, scrubber, MAX_VALUE);
    if (Trees.length(shown) <= MAX_VALUE + 2) {
      return shown;
    }
    String text = shown instanceof String ? (String) shown : Json.text(shown);
    return text.substring(0, Math.min(text.length(), MAX_VALUE)) + "…";
  }

  public long length(SourceFacts source, Object object) {
    try (Budget.Lease room = roomFor(object)) {
      return Trees.length(tree(source.controller, object));
    }
  }
}
