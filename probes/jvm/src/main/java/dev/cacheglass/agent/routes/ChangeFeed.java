package dev.cacheglass.agent.routes;

import dev.cacheglass.agent.facts.ControllerFacts;
import dev.cacheglass.agent.facts.Facts;
import dev.cacheglass.agent.facts.SourceFacts;
import dev.cacheglass.agent.support.Json;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Tells one client what has changed since it was last told. Hooks only raise counters. */
final class ChangeFeed implements Supplier<Json> {
  private static final long HEARTBEAT_NANOS = 900_000_000;

  private final Facts facts;
  private final String instance;
  private Map<AtomicLong, Long> told = new HashMap<>();
  private long toldHistory = -1;
  private long toldAt;

  ChangeFeed(Facts facts, String instance) {
    this.facts = facts;
    this.instance = instance;
  }

  @Override
  public Json get() {
    Map<AtomicLong, Long> now = new HashMap<>();
    Predicate<AtomicLong> moved =
        counter -> !now.computeIfAbsent(counter, AtomicLong::get).equals(told.get(counter));
    boolean state = moved.test(facts.stateVersion);
    Set<String> sources = new LinkedHashSet<>();
    Set<String> controllers = new LinkedHashSet<>();
    for (ControllerFacts controller : facts.controllers()) {
      if (moved.test(controller.version)) {
        controllers.add(controller.name);
      }
      for (SourceFacts source : controller.sources) {
        if (moved.test(source.version)) {
          sources.add(source.id);
        }
      }
    }
    long history = facts.history.latest();
    boolean quiet = !state && sources.isEmpty() && controllers.isEmpty() && history == toldHistory;
    if (quiet && System.nanoTime() - toldAt < HEARTBEAT_NANOS) {
      return null;
    }
    told = now;
    toldHistory = history;
    toldAt = System.nanoTime();
    facts.changes.keepAttending();
    return Json.of("instance", instance)
        .with("now", System.currentTimeMillis())
        .with("sources", sources)
        .with("controllers", controllers)
        .with("state", state)
        .with("history", history);
  }
}
