package dev.cacheglass.agent.record;

import dev.cacheglass.agent.facts.Facts;
import dev.cacheglass.agent.facts.History;
import dev.cacheglass.agent.facts.WorkflowShape;
import dev.cacheglass.agent.facts.WorkflowTrace;
import dev.cacheglass.agent.josdk.Hooks;
import dev.cacheglass.agent.josdk.Layout;
import dev.cacheglass.agent.josdk.Resources;
import dev.cacheglass.agent.support.Reflect;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Traces workflows node by node. Version 4's own result leaves out most conditions. */
final class WorkflowRecorder {
  private static final int MAX_DETAIL = 500;

  private final Facts facts;

  /** One for each workflow that is running now. Hashing an executor would inflate its lock. */
  private final Queue<Execution> executions = new ConcurrentLinkedQueue<>();

  WorkflowRecorder(Facts facts) {
    this.facts = facts;
  }

  void register(Recorder recorder) {
    recorder.around(Hooks.WORKFLOW_RECONCILE, call -> begin(call, "reconcile"), this::end);
    recorder.around(Hooks.WORKFLOW_CLEANUP, call -> begin(call, "cleanup"), this::end);
    recorder.around(Hooks.NODE, this::beginNode, this::leaveNode);
    recorder.around(Hooks.CONDITION, this::beginCondition, this::endCondition);
    recorder.onExit(Hooks.CONDITION_RESULT, call -> call.thread.conditionResult = call.result);
    recorder.onEntry(Hooks.NODE_ERROR, this::fail);
    recorder.onEntry(Hooks.NODE_FINISH, this::finishNode);
  }

  private void begin(Call call, String kind) {
    Run run = call.thread.run;
    Object workflow = Reflect.field(call.self, "workflow");
    if (run == null || Layout.workflowNodes(workflow).isEmpty()) {
      return;
    }
    WorkflowShape shape = run.owner.shape(workflow);
    if (shape != null) {
      var trace = new WorkflowTrace(shape, kind);
      call.saved = new Execution(call.self, run, trace);
      executions.add((Execution) call.saved);
      run.add(run.traces, trace);
      run.owner.primaries.getOrAdd(run.primary).addRun(trace);
    }
  }

  private void end(Call call) {
    Execution execution = (Execution) call.saved;
    if (execution == null) {
      return;
    }
    executions.remove(execution);
    Layout.reconcileResults(
        call.self,
        (node, result) -> {
          Map<Object, ?> operations = Reflect.field(result, "resourceOperations");
          if (operations != null) {
            execution.trace.setObjects(execution.indexOf(node), keys(operations.keySet()));
          }
        });
    execution.run.owner.changed();
  }

  private Execution executionOf(Object executor) {
    for (Execution execution : executions) {
      if (execution.executor == executor) {
        return execution;
      }
    }
    return null;
  }

  private static List<String> keys(Set<Object> objects) {
    List<String> keys = new ArrayList<>(1);
    for (Object object : objects) {
      if (keys.size() < History.MAX_LIST && Reflect.is(object, "HasMetadata")) {
        keys.add(Resources.keyOfMetadata(Resources.metadata(object)));
      }
    }
    Collections.sort(keys);
    return keys;
  }

  private void beginNode(Call call) {
    Execution execution = executionOf(Reflect.field(call.self, "workflowExecutor"));
    if (execution != null) {
      int node = execution.indexOf(Reflect.field(call.self, "dependentResourceNode"));
      enterNode(call, execution, node);
      execution.trace.start(
          node, !call.self.getClass().getName().endsWith("$NodeReconcileExecutor"));
      execution.run.owner.changed();
    }
  }

  /** From here on, this thread's lookups and writes belong to the node. */
  private static void enterNode(Call call, Execution execution, int node) {
    call.saved = new Outer(call.thread);
    call.thread.run = execution.run;
    call.thread.node = execution.trace.shape.nameOf(node);
  }

  private void leaveNode(Call call) {
    if (call.saved != null) {
      call.thread.run = ((Outer) call.saved).run;
      call.thread.node = ((Outer) call.saved).node;
      call.thread.dropRequest(facts.secrets);
    }
  }

  private void beginCondition(Call call) {
    Execution execution = Reflect.unwrap(call.first) == null ? null : executionOf(call.self);
    if (execution != null) {
      enterNode(call, execution, execution.indexOf(call.second));
    }
  }

  private void endCondition(Call call) {
    Object result = call.thread.conditionResult;
    call.thread.conditionResult = null;
    leaveNode(call);
    Execution execution = call.saved == null ? null : executionOf(call.self);
    if (execution == null) {
      return;
    }
    WorkflowTrace trace = execution.trace;
    int node = execution.indexOf(call.second);
    if (call.thrown != null) {
      trace.fail(node, facts.failures.of(call.thrown));
      return;
    }
    for (int kind = WorkflowTrace.ACTIVATION; kind <= WorkflowTrace.DELETE; kind++) {
      String field = WorkflowShape.CONDITION_FIELDS.get(kind);
      Object condition = Reflect.optionalField(trace.shape.nodeAt(node), field);
      if (condition == Reflect.unwrap(call.first) && trace.expects(node, kind)) {
        trace.setCondition(node, kind, (Boolean) call.result);
        Object detail = Reflect.call(result, "getDetail");
        // Printing an object is worth it only when it holds the workflow up.
        if (detail instanceof String || detail != null && !(Boolean) call.result) {
          trace.setDetail(node, kind, facts.scrubber.later(detail.toString(), MAX_DETAIL));
        }
        return;
      }
    }
  }

  private void fail(Call call) {
    Execution execution = executionOf(call.self);
    if (execution != null) {
      execution.trace.fail(
          execution.indexOf(call.first), facts.failures.of((Throwable) call.second));
    }
  }

  private void finishNode(Call call) {
    Execution execution = executionOf(call.self);
    if (execution != null) {
      execution.trace.finish(execution.indexOf(call.first));
      execution.run.owner.changed();
    }
  }

  private static final class Execution {
    final Object executor;
    final Run run;
    final WorkflowTrace trace;

    Execution(Object executor, Run run, WorkflowTrace trace) {
      this.executor = executor;
      this.run = run;
      this.trace = trace;
    }

    int indexOf(Object nodeOrDependent) {
      return trace.shape.indexOf(nodeOrDependent);
    }
  }

  /** What the thread was doing before: one node's thread evaluates the next node's conditions. */
  private static final class Outer {
    final Run run;
    final String node;

    Outer(Activity thread) {
      run = thread.run;
      node = thread.node;
    }
  }
}
