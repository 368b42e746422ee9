import * as z from 'zod';
import { Count, Failure, Key, openEnum, Time } from './common';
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
  waitingFor: z.array(z.string()).optional(),
  conditions: z.partialRecord(ConditionKind, z.boolean()).describe('Those that the run evaluated.'),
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
      'False when the controller holds state for a key that its cache lacks. Only a query by `key` gives those.',
    ),
  uid: z.string().optional(),
  resourceVersion: z.string().optional(),
  deletionTimestamp: z.string().optional(),
  finalizers: z.array(z.string()).optional(),
  phase: Phase.describe('`failed`: the last run failed, and no retry is left or the error is terminal.'),
  attempt: Count.optional().describe('The number of the retry that is due or running, from 1.'),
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
