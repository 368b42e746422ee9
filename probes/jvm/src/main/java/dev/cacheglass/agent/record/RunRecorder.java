package dev.cacheglass.agent.record;

import dev.cacheglass.agent.facts.Cause;
import dev.cacheglass.agent.facts.ControllerFacts;
import dev.cacheglass.agent.facts.Facts;
import dev.cacheglass.agent.facts.PrimaryFacts;
import dev.cacheglass.agent.josdk.Access;
import dev.cacheglass.agent.josdk.Layout;
import dev.cacheglass.agent.josdk.Resources;
import dev.cacheglass.agent.support.Json;
import dev.cacheglass.agent.support.Reflect;
import java.util.Arrays;

/** Follows each primary through the event processor: queued, running, finished. */
final class RunRecorder {
  private final Facts facts;

  RunRecorder(Facts facts) {
    this.facts = facts;
  }

  /** This is noted on entry, because the run may begin on its own thread before the exit. */
  void submit(Object processor, Object state) {
    if (!Access.get().underProcessing(state)) {
      ControllerFacts controller = controllerOf(processor);
      String key = Resources.keyOfId(Access.get().id(state));
      PrimaryFacts primary = controller == null ? null : controller.primaries.get(key);
      if (primary != null) {
        primary.submit();
      }
    }
  }

  private ControllerFacts controllerOf(Object processor) {
    return facts.controller(Layout.controllerOfProcessor(processor));
  }

  Call begin(Activity thread, Object dispatcher, Object scope) {
    Access access = Access.get();
    ControllerFacts controller = facts.controller(access.dispatchedController(dispatcher));
    if (controller == null) {
      return null;
    }
    Object metadata = Resources.metadata(access.resource(scope));
    Object retry = access.retryInfo(scope);
    int attempt = retry == null ? 0 : Reflect.<Integer>call(retry, "getAttemptCount");
    PrimaryFacts primary = controller.primaries.getOrAdd(Resources.keyOfMetadata(metadata));
    var run = new Run(controller, primary.key, metadata, attempt);
    run.causes = primary.takeCauses();
    run.dropped = primary.takeDropped();
    Long generation = access.generation(metadata);
    run.edited = primary.isEdited(generation == null ? 0 : generation);
    if (retry != null && !primary.ranLastAttempt) {
      // One timer serves both retries and schedules.
      Arrays.asList(run.causes).replaceAll(each -> each == Cause.SCHEDULE ? Cause.RETRY : each);
    }
    primary.ranLastAttempt = retry != null && Reflect.<Boolean>call(retry, "isLastAttempt");
    thread.run = run;
    thread.ownRun = run;
    thread.endedRun = null;
    primary.runningSince = run.startedAt;
    primary.currentRun.set(run);
    controller.changed();
    return new Call(thread, primary);
  }

  /** An error handler can hide the exception from the dispatcher's result. */
  void userCodeEnded(Activity thread, boolean cleanup, Throwable thrown) {
    if (thread.run != null) {
      thread.run.cleanup = cleanup;
      thread.thrown = thrown;
    }
  }

  void end(Call call, Object control, Throwable thrown) {
    PrimaryFacts primary = (PrimaryFacts) call.saved;
    Run run = call.thread.run;
    Throwable handled = call.thread.thrown;
    call.thread.run = null;
    call.thread.ownRun = null;
    call.thread.thrown = null;
    call.thread.endedRun = run;
    if (thrown != null) {
      run.owner.primaries.finishRun(run.primary, run);
    }
    Throwable unhandled = thrown != null ? thrown : Access.get().runtimeException(control);
    Json error = facts.failures.of(unhandled != null ? unhandled : handled);
    boolean rescheduled = Access.get().reScheduleDelay(control) != null;
    primary.unhandled = unhandled != null;
    primary.endRun(error, rescheduled);
    run.end(rescheduled, error);
    run.owner.changed();
    run.owner.primaries.reweigh(primary);
    facts.history.add(run);
    call.thread.dropRequest(facts.secrets);
  }

  void finish(Activity thread, Object processor) {
    Run run = thread.endedRun;
    thread.endedRun = null;
    ControllerFacts controller = run != null ? run.owner : controllerOf(processor);
    if (controller == null) {
      return;
    }
    if (run != null) {
      controller.primaries.finishRun(run.primary, run);
      PrimaryFacts primary = controller.primaries.get(run.primary);
      // A run that begins just after its primary was forgotten brings the facts back.
      if (primary != null
          && !primary.submitted
          && !controller.primaryStore().mayHold(run.primary)) {
        controller.primaries.remove(run.primary);
      }
    }
    controller.changed();
  }

  void forget(Object processor, Object id) {
    ControllerFacts controller = controllerOf(processor);
    if (controller != null) {
      controller.primaries.forget(Resources.keyOfId(id));
      controller.changed();
    }
  }
}
