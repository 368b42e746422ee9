package dev.cacheglass.agent.record;

import dev.cacheglass.agent.facts.Cause;
import dev.cacheglass.agent.facts.ControllerFacts;
import dev.cacheglass.agent.facts.Facts;
import dev.cacheglass.agent.facts.PrimaryFacts;
import dev.cacheglass.agent.josdk.Hooks;
import dev.cacheglass.agent.josdk.Layout;
import dev.cacheglass.agent.josdk.Resources;
import dev.cacheglass.agent.support.Json;
import dev.cacheglass.agent.support.Reflect;

/** Follows each primary through the event processor: queued, running, finished. */
final class RunRecorder {
  private final Facts facts;

  RunRecorder(Facts facts) {
    this.facts = facts;
  }

  void register(Recorder recorder) {
    recorder.onEntry(Hooks.SUBMIT, this::submit);
    recorder.around(Hooks.RUN, this::begin, this::end);
    recorder.onExit(Hooks.RECONCILE, call -> userCodeEnded(call, false));
    recorder.onExit(Hooks.CLEANUP, call -> userCodeEnded(call, true));
    recorder.onExit(Hooks.FINISH, this::finish);
    recorder.onEntry(Hooks.FORGET, this::forget);
  }

  /** This is noted on entry, because the run may begin on its own thread before the exit. */
  private void submit(Call call) {
    if (!Reflect.<Boolean>field(call.first, "underProcessing")) {
      ControllerFacts controller = controllerOf(call);
      String key = Resources.keyOfId(Reflect.field(call.first, "id"));
      PrimaryFacts primary = controller == null ? null : controller.primaries.get(key);
      if (primary != null) {
        primary.submit();
      }
    }
  }

  private ControllerFacts controllerOf(Call processorCall) {
    return facts.controller(Layout.controllerOfProcessor(processorCall.self));
  }

  private void begin(Call call) {
    ControllerFacts controller = facts.controller(Reflect.field(call.self, "controller"));
    if (controller == null) {
      return;
    }
    Object metadata = Resources.metadata(Reflect.field(call.first, "resource"));
    Object retry = Reflect.field(call.first, "retryInfo");
    Integer attempt = Reflect.call(retry, "getAttemptCount");
    var run = new Run(controller, metadata, attempt == null ? 0 : attempt);
    PrimaryFacts primary = controller.primaries.getOrAdd(run.primary);
    run.dropped = primary.takeCauses(run.causes);
    Long generation = Reflect.field(metadata, "generation");
    run.edited = primary.isEdited(generation == null ? 0 : generation);
    boolean retriesWereOver = primary.ranLastAttempt;
    primary.ranLastAttempt = Boolean.TRUE.equals(Reflect.call(retry, "isLastAttempt"));
    if (attempt != null && !retriesWereOver) {
      // One timer serves both retries and schedules.
      run.causes.replaceAll(each -> each == Cause.SCHEDULE ? Cause.RETRY : each);
    }
    call.saved = primary;
    call.thread.run = run;
    call.thread.ownRun = run;
    call.thread.endedRun = null;
    primary.runningSince = run.startedAt;
    primary.currentRun.set(run);
    controller.changed();
  }

  /** An error handler can hide the exception from the dispatcher's result. */
  private void userCodeEnded(Call call, boolean cleanup) {
    if (call.thread.run != null) {
      call.thread.run.cleanup = cleanup;
      call.thread.thrown = call.thrown;
    }
  }

  private void end(Call call) {
    PrimaryFacts primary = (PrimaryFacts) call.saved;
    if (primary == null) {
      return;
    }
    Run run = call.thread.run;
    Throwable handled = call.thread.thrown;
    call.thread.run = null;
    call.thread.ownRun = null;
    call.thread.thrown = null;
    call.thread.endedRun = run;
    if (call.thrown != null) {
      primary.currentRun.set(null);
    }
    Throwable unhandled =
        call.thrown != null ? call.thrown : Reflect.field(call.result, "runtimeException");
    Json error = facts.failures.of(unhandled != null ? unhandled : handled);
    boolean rescheduled = Reflect.field(call.result, "reScheduleDelay") != null;
    primary.unhandled = unhandled != null;
    primary.endRun(error, rescheduled);
    run.end(rescheduled, error);
    run.owner.changed();
    run.owner.primaries.reweigh(primary);
    facts.history.add(run);
    call.thread.dropRequest(facts.secrets);
  }

  private void finish(Call call) {
    Run run = call.thread.endedRun;
    call.thread.endedRun = null;
    ControllerFacts controller = run != null ? run.owner : controllerOf(call);
    if (controller == null) {
      return;
    }
    PrimaryFacts primary = run == null ? null : controller.primaries.get(run.primary);
    if (primary != null) {
      primary.currentRun.compareAndSet(run, null);
      // A run that begins just after its primary was forgotten brings the facts back.
      if (!primary.submitted && !controller.mayHold(run.primary)) {
        controller.primaries.remove(run.primary);
      }
    }
    controller.changed();
  }

  private void forget(Call call) {
    ControllerFacts controller = controllerOf(call);
    if (controller != null) {
      controller.primaries.remove(Resources.keyOfId(call.first));
      controller.changed();
    }
  }
}
