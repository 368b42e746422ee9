package dev.cacheglass.agent.record;

import dev.cacheglass.agent.facts.ControllerFacts;
import dev.cacheglass.agent.facts.History;
import dev.cacheglass.agent.facts.PrimaryFacts;
import dev.cacheglass.agent.facts.WorkflowTrace;
import dev.cacheglass.agent.support.Json;
import java.util.ArrayList;
import java.util.List;

/** A reconcile or cleanup in progress. The threads of a workflow's nodes add to it too. */
final class Run {
  final ControllerFacts controller;
  final PrimaryFacts primary;
  final Json entry;
  final List<Json> causes = new ArrayList<>(1);
  final List<Json> lookups = new ArrayList<>();
  final List<Json> writes = new ArrayList<>();
  final List<WorkflowTrace> traces = new ArrayList<>();
  final Object token = new Object();
  boolean cleanup;
  Throwable thrown;
  int dropped;
  private boolean ended;

  Run(ControllerFacts controller, PrimaryFacts primary, Json entry) {
    this.controller = controller;
    this.primary = primary;
    this.entry = entry;
  }

  synchronized <T> void add(List<T> list, T fact) {
    if (!ended && list.size() < History.MAX_LIST) {
      list.add(fact);
    } else {
      dropped++;
    }
  }

  /** After this the lists belong to the history, and do not change. */
  synchronized Json end() {
    ended = true;
    return entry
        .with("kind", cleanup ? "cleanup" : "reconcile")
        .with("causes", causes)
        .with("lookups", lookups)
        .with("writes", writes)
        .some("runs", traces)
        .with("dropped", dropped == 0 ? null : dropped);
  }
}
