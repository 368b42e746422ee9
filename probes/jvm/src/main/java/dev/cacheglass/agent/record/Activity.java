package dev.cacheglass.agent.record;

import dev.cacheglass.agent.facts.Cause;
import dev.cacheglass.agent.redact.SecretValues;

/** What one of the operator's threads is in the middle of. */
final class Activity {
  final Thread thread = Thread.currentThread();

  /** The innermost hooked call. The first stands for none. */
  Call current = new Call(this, null);

  /** The run that it works for, on its own thread or on a node's. */
  volatile Run run;

  /** The run whose own thread this is. */
  volatile Run ownRun;

  volatile String node;

  /** What a condition has just answered. */
  Object conditionResult;

  /** What the run's reconciler threw. */
  Throwable thrown;

  EventRecorder.Delivery delivery;
  Lookup lookup;

  /** The request that was sent last, until its answer is awaited. */
  ApiRequest request;

  /** Why a primary would be queued now, when it is not for an informer's event. */
  Cause cause;

  /** The run whose outcome the processor has yet to handle. */
  Run endedRun;

  /** JOSDK is reading a cache for its own purposes. */
  boolean housekeeping;

  Call push(int hook) {
    if (current.inner == null) {
      current.inner = new Call(this, current);
    }
    current = current.inner;
    current.hook = hook;
    return current;
  }

  void pop() {
    current.clear();
    current = current.outer;
  }

  /** Lets go of a request whose answer no hook will see. */
  void dropRequest(SecretValues secrets) {
    ApiRequest unanswered = request;
    request = null;
    if (unanswered != null) {
      unanswered.teach(secrets);
    }
  }
}
