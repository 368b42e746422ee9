// The questions behind the graph's buttons. Each gives the target to show next.
import * as vscode from 'vscode';
import { failureSummary } from '../../model/failure';
import type { ReconcileEntry } from '../../protocol/history';
import type { NodeState } from '../../protocol/primaries';
import { nodeStates } from '../../webview/states';
import type { Host } from '../core/host';
import { PICKER_LIMIT } from '../core/pick';
import { type Choice, choose, search } from '../core/search';
import { dotted } from '../core/text';
import {
  declaredControllers,
  findRunning,
  type GraphTarget,
  type Running,
  runningControllers,
  runningTarget,
} from './target';
import { clock, shortName } from '../../model/operator/entry-wording';

/** With `sparing`, it offers the source only when nothing runs, and the file at hand if that has a workflow. */
export async function chooseController(host: Host, { sparing }: { sparing: boolean }): Promise<GraphTarget> {
  const running = runningControllers(host)
    .filter(({ controller }) => controller.workflows?.some(({ nodes }) => nodes.length))
    .map((each) => ({
      label: each.controller.name,
      description: each.session.info.name,
      icon: 'pulse',
      value: runningTarget(each),
    }));
  const declared = sparing && running.length ? [] : await declaredControllers(host);
  const withWorkflow = declared.filter(({ workflows }) => workflows.length);
  const file = vscode.window.activeTextEditor?.document.uri.fsPath;
  const atHand = withWorkflow.filter(({ location }) => sparing && location.file === file);
  const fromSource = (atHand.length ? atHand : withWorkflow).map(({ name, className }) => ({
    label: name ?? shortName(className ?? ''),
    description: 'from source',
    icon: 'code',
    value: { name, className, preferSource: Boolean(findRunning(host, { name, className })) },
  }));
  if (running.length + fromSource.length === 0)
    throw new Error(
      'There is no workflow to draw. Open the source of a JOSDK operator that has dependents, or attach to one.',
    );
  return choose<GraphTarget>('Which controller?', [...running, ...fromSource]);
}

export async function chooseWorkflow(ids: string[], target: GraphTarget): Promise<GraphTarget> {
  return {
    ...target,
    workflow: await choose(
      'Which workflow?',
      ids.map((id) => ({ label: id, value: id })),
    ),
  };
}

export async function choosePrimary(
  { session, controller }: Running,
  target: GraphTarget,
): Promise<GraphTarget> {
  const all = {
    label: 'All',
    description: 'count the primaries in each state',
    icon: 'list-flat',
    value: undefined,
  };
  const primary = await search<string | undefined>(
    `Which ${controller.type?.kind ?? 'primary'}?`,
    'Part of its name',
    async (text) => {
      const { items, total } = await session.read('primaries', {
        controller: controller.name,
        contains: text || undefined,
        limit: PICKER_LIMIT,
      });
      const choices = items.map(({ key, phase }) => ({ label: key, description: phase, value: key }));
      return { total, choices: text ? choices : [all, ...choices] };
    },
  );
  return { ...target, primary, run: undefined, kind: undefined };
}

export async function choosePrimaryIn(
  { session, controller }: Running,
  node: string,
  nodeState: NodeState,
  target: GraphTarget,
): Promise<GraphTarget> {
  const find = async (text: string): Promise<{ total: number; choices: Choice<string>[] }> => {
    const query = {
      controller: controller.name,
      node,
      nodeState,
      contains: text || undefined,
      limit: PICKER_LIMIT,
    };
    const { items, total } = await session.read('primaries', query);
    return {
      total,
      choices: items.map(({ key, phase }) => ({ label: key, description: phase, value: key })),
    };
  };
  const { total, choices } = await find('');
  const title = `${shortName(node)}: ${nodeStates[nodeState].words}`;
  return {
    ...target,
    primary: total === 1 ? choices[0]?.value : await search(title, 'Part of its name', find),
  };
}

export async function chooseRun({ session, controller }: Running, target: GraphTarget): Promise<GraphTarget> {
  const { items } = await session.read('history', {
    type: 'reconcile',
    controller: controller.name,
    primary: target.primary,
  });
  const earlier = items
    .filter((entry): entry is ReconcileEntry => entry.type === 'reconcile' && Boolean(entry.runs?.length))
    .reverse()
    .map((value) => ({
      label: clock(value.startedAt, true),
      description: dotted(value.kind, value.outcome, value.attempt && `retry ${value.attempt}`),
      detail: value.error && failureSummary(value.error),
      value,
    }));
  const latest = { label: 'Latest', description: 'follow the operator', icon: 'pulse', value: undefined };
  return {
    ...target,
    kind: undefined,
    run: await choose<ReconcileEntry | undefined>('Which run?', [latest, ...earlier]),
  };
}
