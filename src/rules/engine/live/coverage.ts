import { primarySourceOf } from '../../../model/operator/topology';
import { listOf } from '../../../model/wording';
import type { Unavailable } from '../../../protocol/common';
import type { Evidence } from './evidence';

/** What one diagnosis of a running operator covered. */
export interface LiveCoverage {
  checked: { controllers: number; sources: number; primaries: number; cachesCompared: number };
  /** Whole sentences. */
  notChecked: string[];
}

export function nothingChecked(...notChecked: string[]): LiveCoverage {
  return { checked: { controllers: 0, sources: 0, primaries: 0, cachesCompared: 0 }, notChecked };
}

export function coverageOf(evidence: Evidence): LiveCoverage {
  const { state, survey } = evidence;
  const running = state.controllers.filter((controller) => controller.running);
  const primaries = running.reduce((sum, each) => sum + (primarySourceOf(state, each)?.size ?? 0), 0);
  const comparisons = survey?.coverage(state);
  return {
    checked: {
      controllers: running.length,
      sources: state.sources.length,
      primaries,
      cachesCompared: comparisons?.compared ?? 0,
    },
    notChecked: [
      ...idleControllers(evidence),
      ...unavailableParts(evidence),
      ...unjudged(evidence),
      ...(running.length > 0 ? unseenRuns(evidence) : []),
      ...(comparisons?.notChecked ?? []),
      ...evidence.notChecked,
    ],
  };
}

function idleControllers({ state }: Evidence): string[] {
  const idle = state.controllers.filter(({ running }) => !running).map(({ name }) => name);
  if (state.controllers.length === 0 && state.sources.length === 0)
    return ['No controller or informer has started yet.'];
  if (idle.length === 0) return [];
  return state.leadership === 'standby'
    ? ['Reconciles were not checked: this replica is on standby, and only the leader reconciles.']
    : [`The reconciles of ${listOf(idle)} were not checked: not started, or stopped.`];
}

function unavailableParts({ state }: Evidence): string[] {
  const owners: { name: string; unavailable?: Unavailable }[] = [
    { name: 'the operator', unavailable: state.unavailable },
    ...state.controllers,
    ...state.sources,
  ];
  const parts = owners.flatMap(({ name, unavailable = [] }) =>
    unavailable.map((part) => ({ name, ...part })),
  );
  return [...new Set(parts.map(({ reason }) => reason))].map((reason) => {
    const same = parts.filter((part) => part.reason === reason);
    const [what, names] = [listOf(same.map((part) => part.what)), listOf(same.map((part) => part.name))];
    return `The probe could not read the ${what} of ${names}: ${reason.replace(/\.?$/, '.')}`;
  });
}

function unjudged({ state, info, verdicts }: Evidence): string[] {
  const untimed = state.controllers.filter(
    ({ phases }) => phases.running && !info.capabilities.includes('progress'),
  );
  return [
    verdicts.unread.size > 0 && `The primaries of ${listOf(verdicts.unread)} could not be read.`,
    untimed.length > 0 &&
      `Whether a run of ${listOf(untimed.map(({ name }) => name))} is stuck was not checked: this probe does not say when a run began. Use a newer probe.`,
  ].filter((sentence) => sentence !== false);
}

/** Most rules go by each primary's latest run, so a gap matters only where it took that. */
function unseenRuns({ state, info, history }: Evidence): string[] {
  if (!info.capabilities.includes('reconciles'))
    return ['Reconciles were not checked: the probe does not report them.'];
  const unseen = state.controllers.filter(
    (controller) =>
      controller.running &&
      history.primariesSeen(controller.name) < (primarySourceOf(state, controller)?.size ?? 0),
  );
  const why = info.probe.late
    ? 'they ran before the probe was attached'
    : history.hasGap && 'the history no longer holds them';
  return unseen.length > 0 && why
    ? [
        `The lookups and writes of some primaries of ${listOf(unseen.map(({ name }) => name))} were not checked: ${why}. They are checked at their next reconcile.`,
      ]
    : [];
}
