package dev.cacheglass.agent.record;

import dev.cacheglass.agent.support.Json;
import java.util.ArrayList;
import java.util.List;

/** What one of the operator's threads is in the middle of. */
final class Activity {
  final List<Call> calls = new ArrayList<>();
  int depth;

  Run run;
  String node;
  EventRecorder.Event event;
  LookupRecorder.Lookup lookup;
  WriteRecorder.Write write;

  /** Why a primary would be queued now, when it is not for an informer's event. */
  Json cause;

  /** The run whose outcome the processor has yet to handle. */
  Object endedRun;

  /** JOSDK is reading a cache for its own purposes. */
  boolean housekeeping;
}
