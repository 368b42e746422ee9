import type { Session } from '../../live/session';
import { trackerOf } from '../../live/verdicts';
import { errorsOf } from '../../model/operator/run-errors';
import type { Verdict, VerdictState } from '../../model/operator/verdict';
import type { WorkflowWiring } from '../../model/wiring';
import type { NodeState, WorkflowRun } from '../../protocol/primaries';
import type { Workflow } from '../../protocol/state';
import type { Graph, GraphView } from '../../webview/messages';
import type { Host } from '../core/host';
import { count } from '../core/text';
import { bareGraph, countGraph, runGraph, withReconcilerFailure } from './live-graph';
import { sourceGraph } from './source-graph';
import { findDeclared, findRunning, type GraphTarget, type Running } from './target';
import { clock, shortName } from '../../model/operator/entry-wording';

/** A view, and what it was drawn from, for the clicks on it. */
export interface Scene {
  view: GraphView;
  running?: Running & { workflow: Workflow };
  declared?: WorkflowWiring;
  workflowIds: string[];
}

type Drawing = Graph & { notice?: string };

const NOTHING: Graph = { nodes: [], edges: [] };

export async function loadScene(host: Host, target: GraphTarget): Promise<Scene> {
  const running = findRunning(host, target);
  return running ? runningScene(running, target) : sourceScene(host, target);
}

export function emptyScene(target: GraphTarget, notice: string): Scene {
  return { view: { ...NOTHING, choices: [controllerChoice(target)], origin: '', notice }, workflowIds: [] };
}

async function sourceScene(host: Host, target: GraphTarget): Promise<Scene> {
  const controller = await findDeclared(host, target);
  const workflowIds = controller?.workflows.map((_, index) => String(index + 1)) ?? [];
  const id = workflowIds.find((each) => each === target.workflow) ?? '1';
  const declared = controller?.workflows[Number(id) - 1];
  if (!declared)
    return emptyScene(
      target,
      'This controller is not attached, and the source in this workspace declares no workflow for it.',
    );
  const view = {
    ...sourceGraph(declared),
    choices: [controllerChoice(target), ...workflowChoice(workflowIds, id)],
    origin: 'From source',
    notice: controller.halfTyped ? 'The source has a syntax error, so parts may be missing.' : undefined,
  };
  return { view, declared, workflowIds };
}

async function runningScene(running: Running, target: GraphTarget): Promise<Scene> {
  const { session, controller } = running;
  const workflows = controller.workflows ?? [];
  const wanted = target.workflow ?? target.run?.runs?.[0]?.workflow;
  const workflow = workflows.find(({ id }) => id === wanted) ?? workflows.find(({ nodes }) => nodes.length);
  if (!workflow) {
    const reason = controller.unavailable?.find(({ what }) => /workflow/i.test(what))?.reason;
    return emptyScene(
      target,
      reason ? `The probe cannot read workflows: ${reason}` : `${controller.name} has no workflow.`,
    );
  }
  const { primary, run } = target;
  const workflowIds = workflows.map(({ id }) => id);
  const choices: GraphView['choices'] = [
    controllerChoice({ name: controller.name }),
    ...workflowChoice(workflowIds, workflow.id),
    { of: 'primary', name: controller.type?.kind ?? 'Primary', value: primary ?? 'All' },
  ];
  if (primary !== undefined)
    choices.push({ of: 'run', name: 'Run', value: run ? clock(run.startedAt, true) : 'Latest' });
  const drawing = await (primary === undefined ? drawAll : drawOne)(running, workflow, target);
  return {
    view: { ...drawing, choices, origin: run ? 'An earlier run' : originOf(session) },
    running: { ...running, workflow },
    workflowIds,
  };
}

async function drawAll(
  { session, controller }: Running,
  workflow: Workflow,
  { kind = 'reconcile' }: GraphTarget,
): Promise<Drawing> {
  const { items } = await session.read('nodes', { controller: controller.name });
  const graph = countGraph(workflow, kind, items);
  const cleanup = kind === 'reconcile' ? countGraph(workflow, 'cleanup', items).verdict : undefined;
  const unseen = graph.verdict ? undefined : `No ${kind} has been seen for any primary.`;
  const notice = cleanup?.node !== undefined ? `In cleanup, ${cleanup.text}` : unseen;
  const verdicts = trackerOf(session).at(session.info, session.state);
  if (verdicts.outOfReach)
    return { ...graph, verdict: { state: 'unknown', text: verdicts.outOfReach }, notice };
  const [worst, ...others] = await verdicts.troubled(controller);
  if (!worst) return { ...graph, notice };
  const rest =
    others.length > 0 ? ` ${count(others.length, 'more primary is', 'more primaries are')} in trouble.` : '';
  const held = graph.verdict?.node === undefined ? undefined : graph.verdict.text;
  return {
    ...graph,
    verdict: bannerOf({ ...worst.verdict, message: worst.verdict.message + rest }),
    notice: notice ?? held,
  };
}

async function drawOne(
  { session, controller }: Running,
  workflow: Workflow,
  target: GraphTarget,
): Promise<Drawing> {
  const { primary: key, kind, run: earlier } = target;
  const verdicts = trackerOf(session).at(session.info, session.state);
  const [primary] = earlier
    ? []
    : (await session.read('primaries', { controller: controller.name, key })).items;
  const verdict = primary && (await verdicts.judge(controller, primary)).verdict;
  const run = latest((earlier ?? primary)?.runs ?? [], workflow, target);
  const error = earlier?.error ?? primary?.lastError;
  const [outside] = error
    ? errorsOf(controller, { ...primary, lastError: error }, earlier).filter(({ node }) => !node)
    : [];
  const drawn = run ? runGraph(workflow, run) : bareGraph(workflow, kind ?? 'reconcile');
  const graph = outside?.failure ? withReconcilerFailure(drawn, controller, outside.failure) : drawn;
  const unseen =
    earlier || primary
      ? `No ${kind ?? 'run'} of this workflow has been seen for ${key}.`
      : `${key} is not in the cache.`;
  if (!verdict) return { ...graph, notice: run ? undefined : unseen };
  const held = drawn.verdict?.node === undefined ? undefined : drawn.verdict.text;
  return { ...graph, verdict: bannerOf(verdict, graph.verdict?.node), notice: run ? held : unseen };
}

const bannerStates: Record<VerdictState, NodeState> = {
  stuck: 'failed',
  failing: 'failed',
  looping: 'failed',
  unknown: 'unknown',
  waiting: 'notReady',
  working: 'running',
  settled: 'ready',
};

function bannerOf({ state, message, node }: Verdict, otherwise?: string): Graph['verdict'] {
  // Waiting for a timer is no warning.
  const tone = state === 'waiting' && node === undefined ? 'waiting' : bannerStates[state];
  return { state: tone, text: message, node: node ?? otherwise };
}

function latest(runs: WorkflowRun[], { id }: Workflow, { kind }: GraphTarget): WorkflowRun | undefined {
  return runs
    .filter((run) => run.workflow === id && (kind ?? run.kind) === run.kind)
    .sort((a, b) => a.at - b.at)
    .at(-1);
}

function originOf({ status }: Session): string {
  if (status.kind === 'live') return 'Live';
  const words = {
    paused: 'Paused',
    recording: 'Recording',
    notResponding: 'Not responding',
    disconnected: 'Disconnected',
  };
  return `${words[status.kind]}, as of ${clock(status.asOf)}`;
}

function controllerChoice({ name, className }: GraphTarget): GraphView['choices'][number] {
  return { of: 'controller', name: 'Controller', value: name ?? shortName(className ?? 'None') };
}

function workflowChoice(ids: string[], value: string): GraphView['choices'] {
  return ids.length > 1 ? [{ of: 'workflow', name: 'Workflow', value }] : [];
}
