package dev.cacheglass.agent.record;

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
    String key = Resources.keyOfMetadata(metadata);
    Object retry = Reflect.field(call.first, "retryInfo");
    Integer attempt = Reflect.call(retry, "getAttemptCount");
    Json entry =
        Json.of("type", "reconcile")
            .with("controller", controller.name)
            .with("primary", key)
            .with("startedAt", System.currentTimeMillis())
            .with("uid", Reflect.call(metadata, "getUid"))
            .with("resourceVersion", Resources.version(metadata))
            .with("attempt", attempt == null || attempt == 0 ? null : attempt);
    var run = new Run(controller, controller.primary(key), entry);
    run.cleanup = Reflect.call(metadata, "getDeletionTimestamp") != null;
    run.dropped = run.primary.takeCauses(run.causes);
    boolean retriesWereOver = run.primary.ranLastAttempt;
    run.primary.ranLastAttempt = Boolean.TRUE.equals(Reflect.call(retry, "isLastAttempt"));
    if (attempt != null && !retriesWereOver) {
      // One timer serves both retries and schedules.
      run.causes.replaceAll(
          each -> "schedule".equals(each.get("kind")) ? Json.of("kind", "retry") : each);
    }
    call.saved = run;
    call.thread.run = run;
    run.primary.currentRun.set(run.token);
    controller.changed();
  }

  /** An error handler can hide the exception from the dispatcher's result. */
  private void userCodeEnded(Call call, boolean cleanup) {
    Run run = call.thread.run;
    if (run != null) {
      run.cleanup = cleanup;
      run.thrown = call.thrown;
    }
  }

  private void end(Call call) {
    Run run = (Run) call.saved;
    if (run == null) {
      return;
    }
    call.thread.run = null;
    call.thread.write = null;
    call.thread.endedRun = run.token;
    if (call.thrown != null) {
      run.primary.currentRun.set(null);
    }
    Throwable unhandled =
        call.thrown != null ? call.thrown : Reflect.field(call.result, "runtimeException");
    Json error = facts.failures.of(unhandled != null ? unhandled : run.thrown);
    boolean again = Reflect.field(call.result, "reScheduleDelay") != null;
    run.primary.lastError = error;
    run.primary.unhandled = unhandled != null;
    run.primary.lastRunAt = System.currentTimeMillis();
    run.controller.changed();
    String outcome = error != null ? "failed" : again ? "rescheduled" : "succeeded";
    facts.history.add(run.end().with("outcome", outcome).with("error", error));
  }

  private void finish(Call call) {
    ControllerFacts controller = controllerOf(call);
    if (controller == null) {
      return;
    }
    String key = Resources.keyOfMetadata(Resources.metadata(Reflect.field(call.first, "resource")));
    PrimaryFacts primary = controller.primaries.get(key);
    if (primary != null) {
      primary.currentRun.compareAndSet(call.thread.endedRun, null);
      // A run that begins just after its primary was forgotten brings the facts back.
      if (!primary.submitted && !controller.mayHold(key)) {
        controller.primaries.remove(key);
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
