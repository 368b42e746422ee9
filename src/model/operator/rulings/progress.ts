import type { Primary } from '../../../protocol/primaries';
import type { Info } from '../../../protocol/state';
import { describeDuration } from '../../health';
import { listOf } from '../../wording';
import { isAtBreakpoint, whereaboutsOf } from '../stacks';
import { ago, type PrimaryFacts, type Ruling, ruling } from './facts';

/** For a run to end, and for a primary to get a worker. */
export const STUCK_MS = 30_000;

/** A run that the probe did not see begin was under way when it was attached. */
export function runningSince({ probe, capabilities }: Info, primary: Primary): number | undefined {
  if (primary.phase !== 'running') return undefined;
  const predates = probe.late && primary.lastRunAt === undefined && capabilities.includes('progress');
  return primary.runningSince ?? (predates ? probe.startedAt : undefined);
}

export function overdue(facts: PrimaryFacts): Ruling | undefined {
  const { info, state, controller, primary, stacks, behind = [] } = facts;
  const since = runningSince(info, primary) ?? (primary.phase === 'queued' ? primary.queuedAt : undefined);
  if (since === undefined || state.now - since < STUCK_MS) return undefined;
  const involved = primary.phase === 'running' ? [stacks] : behind.map((each) => each.stacks);
  if (involved.some(isAtBreakpoint)) {
    const whose = primary.phase === 'running' ? 'its run' : 'a run that has its worker';
    return { ...ruling('working', 'at a breakpoint', `a debugger holds ${whose}`), since };
  }
  const lasted = state.now - since - Math.max(0, ...involved.map((each) => each?.heldMs ?? 0));
  if (lasted < STUCK_MS) return undefined;
  const duration = describeDuration(lasted);
  if (primary.phase === 'running') {
    const { code, node, words } = whereaboutsOf(controller, stacks);
    const run = primary.deletionTimestamp ? 'cleanup' : 'reconcile';
    const atLeast = primary.runningSince === undefined ? 'at least ' : '';
    const why = `its ${run} has run for ${atLeast}${duration}${words ? `, and ${words}` : ''}`;
    return {
      ...ruling('stuck', `running ${duration}`, why),
      since,
      code,
      node,
      trouble: { kind: 'longRun', stacks },
    };
  }
  const { total, busy = 0 } = controller.workers ?? {};
  // With a worker to spare, it is the rate limit that holds it back.
  if (total !== undefined ? busy < total && behind.length < total : behind.length === 0) return undefined;
  const [first] = behind;
  const names = listOf(behind.map(({ key }) => key));
  return {
    ...ruling(
      'stuck',
      `no worker for ${duration}`,
      `it has waited ${duration} for a worker${names && `, behind ${names}`}`,
    ),
    since,
    code: whereaboutsOf(first?.controller ?? controller, first?.stacks).code,
    trouble: { kind: 'noWorker', behind },
  };
}

export function pending(facts: PrimaryFacts): Ruling | undefined {
  const { info, primary } = facts;
  if (primary.phase !== 'running' && primary.phase !== 'queued') return undefined;
  const since = primary.phase === 'running' ? runningSince(info, primary) : primary.queuedAt;
  const what = primary.phase === 'running' ? 'running' : 'queued';
  const why = since === undefined ? `it is ${what}` : `it has been ${what} for ${ago(facts, since)}`;
  return { ...ruling('working', what, why), since };
}
