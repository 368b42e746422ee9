import * as z from 'zod';
import type { Verdicts } from '../live/verdicts';
import { isOwnedBy, primaryIndexOf } from '../model/operator/topology';
import { Count, Key } from '../protocol/common';
import type { HistoryEntry } from '../protocol/history';
import type { Controller, Source } from '../protocol/state';

const NAMED = 50;
const RECENT_ENTRIES = 500;

export const SecondariesJson = z.object({
  source: z.string(),
  name: z.string().describe("The source's."),
  kind: z.string(),
  count: Count,
  keys: z.array(Key).describe(`The first ${NAMED}.`),
  from: z
    .enum(['index', 'history'])
    .describe(
      'Without a primary-to-secondary index, only what recent events and lookups tie to the primary is known.',
    ),
});
export type SecondariesJson = z.infer<typeof SecondariesJson>;

/** The cached objects that belong to a primary, for each source that its controller listens to or has read. */
export async function secondariesOf(
  verdicts: Verdicts,
  controller: Controller,
  primary: string,
): Promise<SecondariesJson[]> {
  const query = { controller: controller.name, primary, brief: true, limit: RECENT_ENTRIES };
  const recent = (await verdicts.read('history', query))?.items ?? [];
  const listened = controller.inputs.filter(({ role }) => role !== 'primary').map(({ source }) => source);
  const own = controller.inputs.find(({ role }) => role === 'primary')?.source;
  const all: SecondariesJson[] = [];
  for (const source of verdicts.state.sources) {
    const seen = keysInHistory(source, controller, primary, recent).filter(
      (key) => source.id !== own || key !== primary,
    );
    if (!listened.includes(source.id) && seen.length === 0) continue;
    const index = listened.includes(source.id) && primaryIndexOf(source);
    const page =
      index &&
      (await verdicts.read('index', { source: source.id, index: index.name, key: primary, members: NAMED }));
    const named = { source: source.id, name: source.name, kind: source.type.kind };
    if (page) {
      const [{ count, members } = { count: 0, members: [] }] = page.items;
      all.push({ ...named, count, keys: members, from: 'index' });
      continue;
    }
    const keys: string[] = [];
    for (const key of seen.slice(0, NAMED))
      if ((await verdicts.read('object', { source: source.id, key }))?.summary) keys.push(key);
    all.push({ ...named, count: keys.length + seen.slice(NAMED).length, keys, from: 'history' });
  }
  return all;
}

function keysInHistory(
  source: Source,
  controller: Controller,
  primary: string,
  recent: readonly HistoryEntry[],
): string[] {
  const mapped = recent.flatMap((entry) =>
    entry.type === 'event' &&
    entry.source === source.id &&
    (entry.primaries?.includes(primary) || isOwnedBy(entry.owners, controller, primary))
      ? entry.key
      : [],
  );
  const { lookups = [] } = recent.findLast((entry) => entry.type === 'reconcile') ?? {};
  const found = lookups.filter((lookup) => lookup.source === source.id).flatMap((lookup) => lookup.found);
  return [...new Set([...mapped, ...found])].sort();
}
