import type { HistoryEntry, HistoryPage } from '../../protocol/history';
import { DEFAULT_LIMIT, type Query } from '../../protocol/routes';
import type { State } from '../../protocol/state';

/** Answers a `history` query from entries in memory, as a probe does. */
export function queryHistory(
  entries: readonly HistoryEntry[],
  lost: number,
  state: State,
  query: Query<'history'>,
): HistoryPage {
  const { after, before = Infinity, limit = DEFAULT_LIMIT } = query;
  // Whoever follows the history asks for its end, again and again.
  const first = after ? entries.findLastIndex(({ seq }) => seq <= after) + 1 : 0;
  const matching = entries.slice(first).filter((entry) => entry.seq < before && matches(entry, state, query));
  const latest = entries.at(-1)?.seq ?? 0;
  const items =
    after === undefined ? matching.slice(Math.max(0, matching.length - limit)) : matching.slice(0, limit);
  return {
    items: query.brief ? items.map(briefOf) : items,
    oldest: entries[0]?.seq ?? latest + 1,
    latest,
    more: matching.length > limit,
    lost,
  };
}

function matches(
  entry: HistoryEntry,
  state: State,
  { type, controller, primary, source, key }: Query<'history'>,
): boolean {
  if (type !== undefined && entry.type !== type) return false;
  if (source !== undefined && !('source' in entry && entry.source === source)) return false;
  if (key !== undefined && !(entry.type === 'event' && entry.key === key)) return false;
  if (controller !== undefined && !('controller' in entry && entry.controller === controller)) return false;
  if (primary === undefined) return true;
  if (entry.type === 'reconcile') return entry.primary === primary;
  if (entry.type !== 'event') return false;
  const inputs = state.controllers.find(({ name }) => name === entry.controller)?.inputs ?? [];
  return (
    !!entry.primaries?.includes(primary) ||
    (entry.key === primary &&
      inputs.some(({ role, source }) => role === 'primary' && source === entry.source))
  );
}

function briefOf(entry: HistoryEntry): HistoryEntry {
  if (entry.type !== 'event') return entry;
  const brief = { ...entry };
  delete brief.changes;
  return brief;
}
