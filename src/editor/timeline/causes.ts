import type { Verdicts } from '../../live/verdicts';
import { fieldName, someOf } from '../../model/operator/entry-wording';
import { changesOf } from '../../model/operator/writes/fields';
import type { Cause, EventEntry, ReconcileEntry } from '../../protocol/history';

/** Each costs a read. */
const MAX_TRACED = 10;
const EVENTS_READ = 20;

export interface TracedCause {
  cause: Cause;
  /** Absent for a timer, and when the history no longer holds it. */
  event?: EventEntry;
  /** The fields that it changed. */
  fields?: string;
}

/** The causes of a run, each with the event behind it. */
export function traceCauses(reader: Pick<Verdicts, 'read'>, run: ReconcileEntry): Promise<TracedCause[]> {
  const traced = run.causes.map(async (cause, index) => {
    const { source, key, resourceVersion } = cause;
    if (source === undefined || key === undefined || index >= MAX_TRACED) return { cause };
    const page = await reader.read('history', {
      type: 'event',
      source,
      key,
      before: run.seq,
      limit: EVENTS_READ,
    });
    const events = (page?.items ?? []).filter(
      (entry): entry is EventEntry =>
        entry.type === 'event' &&
        (entry.controller ?? run.controller) === run.controller &&
        entry.action === (cause.action ?? entry.action) &&
        (resourceVersion === undefined
          ? entry.at <= run.startedAt
          : entry.resourceVersion === resourceVersion),
    );
    const event = events.at(-1);
    return { cause, event, fields: event && someOf(changesOf(event).map(({ path }) => fieldName(path))) };
  });
  return Promise.all(traced);
}
