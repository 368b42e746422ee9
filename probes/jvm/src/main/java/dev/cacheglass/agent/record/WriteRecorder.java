package dev.cacheglass.agent.record;

import dev.cacheglass.agent.facts.Facts;
import dev.cacheglass.agent.josdk.Hooks;
import dev.cacheglass.agent.josdk.Resources;
import dev.cacheglass.agent.support.Reflect;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Records a run's API writes. Both hooks are on the caller's thread: the send and the wait. */
final class WriteRecorder {
  private final Facts facts;

  WriteRecorder(Facts facts) {
    this.facts = facts;
  }

  void register(Recorder recorder) {
    recorder.onExit(Hooks.SEND, this::sent);
    recorder.onExit(Hooks.AWAIT, this::answered);
  }

  private void sent(Call call) {
    Activity thread = call.thread;
    thread.dropRequest(facts.secrets);
    if (facts.controllers().isEmpty()) {
      return;
    }
    thread.request = ApiRequest.ofWrite(call.first, (CompletableFuture<?>) call.result);
    if (thread.run == null) {
      thread.dropRequest(facts.secrets);
    }
  }

  private void answered(Call call) {
    ApiRequest request = call.thread.request;
    call.thread.request = null;
    if (!facts.controllers().isEmpty()) {
      learnSecrets(call.result);
    }
    if (request == null) {
      return;
    }
    // An answer that is an object holds all that was sent.
    if (!Reflect.is(call.result, "HasMetadata")) {
      request.teach(facts.secrets);
    }
    Run run = call.thread.run;
    if (run != null && !request.isDryRun()) {
      run.add(run.writes, new Write(request, call.result, call.thread.node));
    }
  }

  private void learnSecrets(Object answer) {
    if (Resources.isSecret(answer)) {
      facts.secrets.learn(answer);
    } else if (Reflect.is(answer, "KubernetesResourceList")) {
      List<Object> items = Reflect.call(answer, "getItems");
      if (items != null && !items.isEmpty() && Resources.isSecret(items.get(0))) {
        items.forEach(facts.secrets::learn);
      }
    }
  }
}
