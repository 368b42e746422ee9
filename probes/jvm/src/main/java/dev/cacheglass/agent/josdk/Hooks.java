package dev.cacheglass.agent.josdk;

import dev.cacheglass.agent.hook.Hook;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The methods that the probe observes, in every version that it knows. */
public final class Hooks {
  private static final String PROCESSING = "io/javaoperatorsdk/operator/processing/";
  private static final String SOURCE = PROCESSING + "event/source/";
  private static final String WORKFLOW = PROCESSING + "dependent/workflow/";
  private static final String CLIENT = "io/fabric8/kubernetes/client/";
  private static final List<Hook> ALL = new ArrayList<>();

  private static final List<String> CONTROLLER = List.of(PROCESSING + "Controller");
  private static final List<String> PROCESSOR = List.of(PROCESSING + "event/EventProcessor");
  private static final List<String> SOURCES = List.of(PROCESSING + "event/EventSources");
  private static final List<String> SECONDARY = List.of(SOURCE + "informer/InformerEventSource");
  private static final List<String> MANAGED =
      List.of(SOURCE + "informer/ManagedInformerEventSource");
  private static final List<String> INFORMED =
      List.of(
          SECONDARY.get(0),
          SOURCE + "controller/ControllerEventSource",
          SOURCE + "controller/ControllerResourceEventSource");
  private static final List<String> EXECUTOR = List.of(WORKFLOW + "AbstractWorkflowExecutor");
  private static final List<String> HTTP = List.of(CLIENT + "http/StandardHttpClient");
  private static final List<String> REFLECTOR = List.of(CLIENT + "informers/impl/cache/Reflector");
  private static final List<String> WATCH = List.of(CLIENT + "dsl/internal/AbstractWatchManager");

  public static final Hook START = add(CONTROLLER, "start").where(d -> d.startsWith("(Z"));
  public static final Hook STOP = add(CONTROLLER, "stop");
  public static final Hook RECONCILE = add(CONTROLLER, "reconcile");
  public static final Hook CLEANUP = add(CONTROLLER, "cleanup");
  public static final Hook LEADERSHIP = add(PROCESSOR, "start", "stop");
  public static final Hook SOURCE_MADE = add(MANAGED, "<init>");
  public static final Hook SOURCE_ADDED = add(SOURCES, "add");
  public static final Hook SOURCE_REMOVED = add(SOURCES, "remove");
  public static final Hook INFORMERS_CHANGE = add(MANAGED, "changeNamespaces");

  public static final Hook ADD = add(INFORMED, "onAdd");
  public static final Hook UPDATE = add(INFORMED, "onUpdate");
  public static final Hook DELETE = add(INFORMED, "onDelete");

  /** From 5.3, an event that arrives during the operator's own write is replayed after it. */
  public static final Hook REPLAY =
      add(INFORMED, "handleEvent").where(d -> d.contains("ResourceAction")).optional();

  public static final Hook MAP = add(SECONDARY, "propagateEvent");
  public static final Hook EXTERNAL =
      add(
          List.of(
              SOURCE + "ExternalResourceCachingEventSource",
              SOURCE + "inbound/SimpleInboundEventSource"),
          "propagateEvent",
          "handleResources",
          "handleDelete",
          "handleRecentResourceCreate",
          "handleRecentResourceUpdate");
  public static final Hook TEMPORARY =
      add(
          List.of(SOURCE + "informer/TemporaryResourceCache"),
          "putResource",
          "checkGhostResources");
  public static final Hook TIMER =
      add(List.of(SOURCE + "timer/TimerEventSource$EventProducerTimeTask"), "run");

  public static final Hook ENQUEUE = add(PROCESSOR, "handleEvent");
  public static final Hook SUBMIT = add(PROCESSOR, "submitReconciliationExecution");
  public static final Hook FINISH = add(PROCESSOR, "eventProcessingFinished");
  public static final Hook FORGET = add(PROCESSOR, "cleanupForDeletedEvent");
  public static final Hook RUN =
      add(List.of(PROCESSING + "event/ReconciliationDispatcher"), "handleExecution");

  public static final Hook WORKFLOW_RECONCILE =
      add(List.of(WORKFLOW + "WorkflowReconcileExecutor"), "reconcile");
  public static final Hook WORKFLOW_CLEANUP =
      add(List.of(WORKFLOW + "WorkflowCleanupExecutor"), "cleanup");
  public static final Hook NODE = add(List.of(WORKFLOW + "NodeExecutor"), "run");
  public static final Hook CONDITION = add(EXECUTOR, "isConditionMet");

  /** From version 5, a condition may give a detail with its answer. */
  public static final Hook CONDITION_RESULT =
      add(List.of(WORKFLOW + "ConditionWithType"), "detailedIsMet").optional();

  public static final Hook NODE_ERROR = add(EXECUTOR, "handleExceptionInExecutor");
  public static final Hook NODE_FINISH = add(EXECUTOR, "handleNodeExecutionFinish");

  public static final Hook SECONDARIES = add(SECONDARY, "getSecondaryResources");
  public static final Hook GET = add(MANAGED, "get");
  public static final Hook BY_INDEX = add(MANAGED, "byIndex");
  public static final Hook FIND_SOURCE = add(SOURCES, "get", "getEventSources");

  public static final Hook SEND = add(HTTP, "sendAsync");
  public static final Hook STREAM = add(HTTP, "consumeBytes");
  public static final Hook SOCKET = add(HTTP, "buildWebSocket");
  public static final Hook AWAIT =
      add(List.of(CLIENT + "dsl/internal/OperationSupport"), "waitForResult");

  public static final Hook LIST = add(REFLECTOR, "listSyncAndWatch");
  public static final Hook LISTED = add(REFLECTOR, "startWatcher");
  public static final Hook LIST_ERROR = add(REFLECTOR, "onException");
  public static final Hook WATCH_START = add(WATCH, "startWatch");
  public static final Hook WATCH_OPEN = add(WATCH, "resetReconnectAttempts");
  public static final Hook WATCH_MESSAGE = add(WATCH, "contextAwareWatchEventDeserializer");
  public static final Hook WATCH_STATUS = add(WATCH, "onStatus");
  public static final Hook WATCH_END = add(WATCH, "watchEnded");

  private Hooks() {}

  private static Hook add(List<String> classes, String... methods) {
    var hook = new Hook(classes, methods);
    ALL.add(hook);
    return hook;
  }

  public static List<Hook> all() {
    return ALL;
  }

  /** Each capability of the protocol, with the hooks without which its facts would mislead. */
  public static Map<String, List<Hook>> capabilities() {
    Map<String, List<Hook>> needs = new LinkedHashMap<>();
    needs.put("temporaryCache", List.of());
    needs.put("primaryIndex", List.of());
    needs.put(
        "workflows",
        List.of(
            RUN, WORKFLOW_RECONCILE, WORKFLOW_CLEANUP, NODE, CONDITION, NODE_ERROR, NODE_FINISH));
    needs.put("events", List.of(ADD, UPDATE, DELETE, MAP, ENQUEUE));
    needs.put("reconciles", List.of(RUN, ENQUEUE, SUBMIT, FINISH, FORGET));
    needs.put("lookups", List.of(RUN, SECONDARIES, GET));
    needs.put("writes", List.of(RUN, SEND, AWAIT));
    needs.put("watches", List.of(LIST, LISTED, LIST_ERROR, WATCH_START, WATCH_MESSAGE, WATCH_END));
    needs.put("changes", List.of(UPDATE));
    needs.put("progress", List.of(RUN, ENQUEUE, SUBMIT, FINISH));
    needs.put("stacks", List.of(RUN));
    needs.put("requests", List.of(SEND, STREAM, SOCKET, AWAIT));
    needs.put("writeDiffs", List.of(RUN, SEND, AWAIT));
    needs.put("memory", List.of());
    return needs;
  }
}
