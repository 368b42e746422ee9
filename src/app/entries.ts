// The entries of a history as clients get them: the protocol's, each with a line that says what it means.
import * as z from 'zod';
import { dotted } from '../model/counts';
import { failureSummary } from '../model/failure';
import {
  describeCause,
  describeEvent,
  describeFate,
  describeMilliseconds,
  describeWatch,
} from '../model/operator/entry-wording';
import { kindOf } from '../model/operator/topology';
import { Cause, EventEntry, type HistoryEntry, ReconcileEntry, WatchEntry } from '../protocol/history';
import type { State } from '../protocol/state';

const summary = z.string();

export const RunJson = ReconcileEntry.extend({ summary, causes: z.array(Cause.extend({ summary })) });
export type RunJson = z.infer<typeof RunJson>;

export const EntryJson = z.discriminatedUnion('type', [
  EventEntry.extend({ summary }),
  RunJson,
  WatchEntry.extend({ summary }),
]);
export type EntryJson = z.infer<typeof EntryJson>;

/** An entry of a type that only a later version knows is left out. */
export function entriesToJson(state: State, entries: readonly HistoryEntry[]): EntryJson[] {
  return entries.flatMap((entry): EntryJson | [] => {
    if (entry.type === 'other') return [];
    if (entry.type === 'reconcile') return runToJson(state, entry);
    if (entry.type === 'event') {
      const by = entry.manager && `by ${entry.manager}`;
      return { ...entry, summary: dotted(describeEvent(state, entry), by, describeFate(entry)) };
    }
    const { namespace, error } = entry;
    const why = error && [error.code, error.message ?? error.reason].filter(Boolean).join(' ');
    return { ...entry, summary: dotted(describeWatch(state, entry), namespace, why) };
  });
}

export function runToJson(state: State, run: ReconcileEntry): RunJson {
  const { primary, outcome, attempt, error } = run;
  const controller = state.controllers.find(({ name }) => name === run.controller);
  const ended = outcome === 'rescheduled' ? 'asked to run again after' : `${outcome} in`;
  return {
    ...run,
    causes: run.causes.map((cause) => ({ ...cause, summary: describeCause(state, cause) })),
    summary: dotted(
      `${controller ? kindOf(controller) : run.controller} ${primary} ${ended} ${describeMilliseconds(run.at - run.startedAt)}`,
      attempt && `retry ${attempt}`,
      error && failureSummary(error),
    ),
  };
}
