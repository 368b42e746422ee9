package dev.cacheglass.agent.record;

import dev.cacheglass.agent.facts.ControllerFacts;
import dev.cacheglass.agent.facts.Facts;
import dev.cacheglass.agent.facts.SourceFacts;
import dev.cacheglass.agent.josdk.Code;
import dev.cacheglass.agent.josdk.Hooks;
import dev.cacheglass.agent.support.Handover;
import dev.cacheglass.agent.support.Json;
import dev.cacheglass.agent.support.Reflect;

/** Follows controllers and their sources as they come and go. */
final class LifecycleRecorder {
  private final Facts facts;

  LifecycleRecorder(Facts facts) {
    this.facts = facts;
  }

  void register(Recorder recorder) {
    recorder.around(Hooks.START, this::starting, this::started);
    recorder.onEntry(Hooks.STOP, this::stopping);
    recorder.onExit(Hooks.LEADERSHIP, call -> facts.stateChanged());
    recorder.onEntry(Hooks.SOURCE_MADE, this::made);
    recorder.onExit(Hooks.SOURCE_ADDED, call -> findSources());
    recorder.onExit(Hooks.SOURCE_REMOVED, this::removed);
    recorder.onExit(Hooks.INFORMERS_CHANGE, this::informersChanged);
  }

  private void made(Call call) {
    Json line = Reflect.is(call.self, "InformerEventSource") ? Code.maker() : null;
    if (line != null) {
      facts.madeAt.putIfAbsent(call.self, line);
    }
  }

  private void starting(Call call) {
    call.saved = facts.start(call.self);
    Handover.START.await();
  }

  private void stopping(Call call) {
    Handover.STOP.await();
    facts.stop(call.self);
  }

  private void started(Call call) {
    if (call.saved != null) {
      ((ControllerFacts) call.saved).failedToStart = call.thrown != null;
    }
  }

  /** An inactive node asks for its source's removal on every run, mostly to no effect. */
  private void removed(Call call) {
    if (call.result != null) {
      findSources();
    }
  }

  private void findSources() {
    facts.controllers().forEach(facts::findSources);
  }

  private void informersChanged(Call call) {
    SourceFacts source = facts.source(call.self);
    if (source != null) {
      source.changed();
      facts.stateChanged();
    }
  }
}
