import * as z from 'zod';
import { CodeRef, Count, Failure, Key, openEnum, Time } from './common';
import { ConditionKind, Phase } from './state';

export const NodeState = openEnum(
  'running',
  'ready',
  'notReady',
  'failed',
  'inactive',
  'preconditionFalse',
  'deleted',
  'deleting',
  'waiting',
  'skipped',
).describe(
  '`deleting`: delete was called and its postcondition is false. `skipped`: cleanup had nothing to call.',
);
export type NodeState = z.infer<typeof NodeState>;

export const NodeResult = z.object({
  name: z.string(),
  state: NodeState,
  startedAt: Time.optional().describe('Absent for a node that did not run.'),
  endedAt: Time.optional(),
  waitingFor: z.array(z.string()).optional(),
  conditions: z.partialRecord(ConditionKind, z.boolean()).describe('Those that the run evaluated.'),
  details: z
    .partialRecord(ConditionKind, z.string())
    .optional()
    .describe('What a condition gave as its detail.'),
  objects: z.array(Key).optional().describe('What the node reconciled, as keys of its source.'),
  error: Failure.optional(),
});
export type NodeResult = z.infer<typeof NodeResult>;

export const RunKind = z.enum(['reconcile', 'cleanup']);
export type RunKind = z.infer<typeof RunKind>;

export const WorkflowRun = z.object({
  workflow: z.string(),
  kind: RunKind,
  at: Time,
  nodes: z.array(NodeResult),
});
export type WorkflowRun = z.infer<typeof WorkflowRun>;

export const Primary = z.object({
  controller: z.string(),
  key: Key,
  cached: z
    .boolean()
    .describe(
      'False when the controller holds state for a key that its cache lacks. A list may leave it out, unless it is running.',
    ),
  uid: z.string().optional(),
  resourceVersion: z.string().optional(),
  deletionTimestamp: z.string().optional(),
  finalizers: z.array(z.string()).optional(),
  phase: Phase.describe('`failed`: the last run failed, and no retry is left or the error is terminal.'),
  attempt: Count.optional().describe('The number of the retry that is due or running, from 1.'),
  queuedAt: Time.optional().describe('While it is `queued`: since when it has waited for a worker.'),
  runningSince: Time.optional().describe('While it is `running`: when the run began, if the probe saw that.'),
  failures: z
    .object({ count: Count, since: Time })
    .optional()
    .describe('The runs that failed in a row, and the end of the first. Absent once a run succeeds.'),
  rescheduled: z.boolean().optional().describe('Its last run succeeded and asked to be run again.'),
  nextRunAt: Time.optional(),
  lastRunAt: Time.optional().describe('Absent until the probe has seen a run.'),
  lastError: Failure.optional().describe('Absent once a run succeeds.'),
  runs: z.array(WorkflowRun).optional().describe('The latest run of each workflow and kind.'),
});
export type Primary = z.infer<typeof Primary>;

export const NodeCount = z.object({
  workflow: z.string(),
  kind: RunKind,
  node: z.string(),
  states: z.record(z.string(), Count).describe('How many primaries left the node in each state.'),
});
export type NodeCount = z.infer<typeof NodeCount>;

export const Stack = z.object({
  node: z.string().optional().describe("Absent for the reconcile's own thread."),
  state: openEnum('running', 'waiting', 'blocked', 'suspended').describe(
    '`blocked`: on a lock. `suspended`: by a debugger.',
  ),
  frames: z.array(CodeRef).describe('Innermost first.'),
  heldBy: z
    .array(CodeRef)
    .optional()
    .describe('The stack of the thread that holds the lock, where that is known.'),
});
export type Stack = z.infer<typeof Stack>;

export const RunStacks = z.object({
  primary: Key,
  at: Time.describe('When they were taken. The probe limits the rate, so it may be a moment ago.'),
  heldMs: Count.optional().describe('For how long a debugger or a freeze has held this run.'),
  unpaired: z
    .boolean()
    .optional()
    .describe(
      'The run began before the probe, as did others that are elsewhere. Their stacks are all given, but any may belong to any of them.',
    ),
  stacks: z.array(Stack),
});
export type RunStacks = z.infer<typeof RunStacks>;
