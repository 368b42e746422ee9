import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { ConnectionError, isPassing } from '../live/errors';
import { count } from '../model/counts';
import { Count } from '../protocol/common';
import type { HistoryPage } from '../protocol/history';
import { MAX_LIMIT, type Query } from '../protocol/routes';
import type { State } from '../protocol/state';
import { lacking } from './capabilities';
import { entriesToJson, EntryJson } from './entries';
import { isRecording, type Operator } from './operator';
import { controllersNamed, findPrimary, PrimaryRequest } from './primary-reference';
import { type Caller, TargetRequest, withTarget } from './target';

const DEFAULT_ENTRIES = 100;
const FOLLOW_PAGE = 500;
const POLL_MS = 250;

export const HistoryRequest = TargetRequest.extend({
  ...PrimaryRequest.partial().shape,
  type: z.enum(['event', 'reconcile', 'watch']).optional(),
  limit: Count.optional().describe(`How many of the newest entries. ${DEFAULT_ENTRIES} unless given.`),
  before: Count.optional().describe('Only entries with a lower `seq`.'),
});
export type HistoryRequest = z.infer<typeof HistoryRequest>;

export const HistoryResult = z.object({
  entries: z.array(EntryJson).describe('Oldest first.'),
  more: z.boolean().describe('Earlier entries match too.'),
  notes: z.array(z.string()).describe('What the history lacks.'),
});
export type HistoryResult = z.infer<typeof HistoryResult>;

/** The newest events, reconciles and watch requests of an operator, or of one primary. */
export function history(request: HistoryRequest, caller: Caller = {}): Promise<HistoryResult> {
  return withTarget(request, caller, async (operator) => (await readNewest(operator, request)).result);
}

/** Gives the newest entries and then each later one, until the operator ends or the caller's signal aborts. */
export function followHistory(
  request: HistoryRequest,
  caller: Caller,
  onEntries: (batch: HistoryResult) => void | Promise<void>,
): Promise<void> {
  return withTarget(request, caller, async (operator) => {
    const { reader } = operator;
    const { result, filter, latest } = await readNewest(operator, request);
    await onEntries(result);
    let after = latest;
    while (!isRecording(reader) && !caller.signal?.aborted) {
      let more = false;
      try {
        const page = await reader.read('history', { ...filter, after, limit: FOLLOW_PAGE });
        const missed = page.oldest - after - 1;
        const notes =
          missed > 0 ? [`The probe dropped ${count(missed, 'entry', 'entries')} before they were read.`] : [];
        if (page.items.length + notes.length > 0)
          await onEntries({
            entries: entriesToJson(await reader.read('state', {}), page.items),
            more,
            notes,
          });
        more = page.more;
        after = Math.max(page.items.at(-1)?.seq ?? 0, more ? after : page.latest);
      } catch (error) {
        const kind = error instanceof ConnectionError && error.kind;
        if (kind === 'unreachable') return caller.remark?.('The operator has ended, or is out of reach.');
        // An operator at a breakpoint will go on.
        if (kind !== 'timeout' && !isPassing(error)) throw error;
      }
      if (!more) await sleep(POLL_MS);
    }
  });
}

async function readNewest(
  operator: Operator,
  request: HistoryRequest,
): Promise<{ result: HistoryResult; filter: Query<'history'>; latest: number }> {
  const { reader } = operator;
  const [info, state] = await Promise.all([reader.read('info', {}), reader.read('state', {})]);
  const filter = await filterOf(operator, state, request);
  const { limit = DEFAULT_ENTRIES } = request;
  const read = (before: number | undefined, room: number): Promise<HistoryPage> =>
    reader.read('history', { ...filter, before, limit: Math.min(room, MAX_LIMIT) });
  const newest = await read(request.before, limit);
  let { items, more } = newest;
  while (more && items[0] && items.length < limit) {
    const earlier = await read(items[0].seq, limit - items.length);
    [items, more] = [[...earlier.items, ...items], earlier.more && earlier.items.length > 0];
  }
  const notes = [
    ...lacking(reader, info, ['events', 'reconciles']),
    !more &&
      newest.oldest > 1 &&
      `The first ${count(newest.oldest - 1, 'entry is', 'entries are')} no longer held.`,
    !more && info.probe.late && 'The probe began to record after the operator had started.',
    newest.lost > 0 && `The probe failed to record ${count(newest.lost, 'fact')}.`,
  ].filter((note) => note !== false);
  const latest = Math.max(newest.latest, items.at(-1)?.seq ?? 0);
  return { result: { entries: entriesToJson(state, items), more, notes }, filter, latest };
}

async function filterOf(
  operator: Operator,
  state: State,
  request: HistoryRequest,
): Promise<Query<'history'>> {
  const { primary, type } = request;
  if (primary !== undefined) {
    const { controller, key } = await findPrimary(operator, state, { ...request, primary });
    return { type, controller: controller.name, primary: key };
  }
  if (request.namespace !== undefined)
    throw new Error('A namespace is for naming a primary. Give the primary too.');
  if (request.controller === undefined) return { type };
  const names = controllersNamed(state, request.controller).map(({ name }) => name);
  if (names.length > 1 && !names.includes(request.controller))
    throw new Error(`Several controllers reconcile ${request.controller}: ${names.join(', ')}. Name one.`);
  return { type, controller: names.length > 1 ? request.controller : names[0] };
}
