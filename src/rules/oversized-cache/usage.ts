import { frameworkOf } from '../../model/frameworks';
import { primaryIndexOf, showsLookups } from '../../model/operator/topology';
import { MAX_LIMIT } from '../../protocol/constants';
import type { Lookup } from '../../protocol/history';
import type { Controller, Source } from '../../protocol/state';
import type { Evidence } from '../engine/live/evidence';

/** This many events tell what share of a cache is mapped, though the history has lost the others. */
const ENOUGH_EVENTS = 50;

export interface Usage {
  /** How many objects are looked up or mapped to a primary. Where it is estimated, it errs upwards. */
  count: number;
  /** Some of them. */
  keys: string[];
  lookups: Lookup[];
}

/** Undefined when the history does not tell. */
export async function usageOf(evidence: Evidence, source: Source): Promise<Usage | undefined> {
  if (!showsLookups(source)) return undefined;
  const usage: Usage = { count: 0, keys: [], lookups: [] };
  let isHeard = false;
  for (const controller of evidence.state.controllers) {
    const listens = controller.inputs.some((input) => input.source === source.id);
    if (!listens && frameworkOf(evidence.state).privateSources) continue;
    if (!controller.running) return undefined;
    const [read, mapped] = [
      readBy(evidence, controller, source),
      await mappedBy(evidence, controller, source),
    ];
    if (!read || !mapped) return undefined;
    isHeard ||= listens;
    usage.count += read.count + mapped.count;
    usage.keys = usage.keys.concat(read.keys, mapped.keys);
    usage.lookups = usage.lookups.concat(read.lookups);
  }
  // It serves a webhook, a mapper or a goroutine, whose reads are not recorded.
  if (!isHeard && usage.lookups.length === 0) return undefined;
  const keys = [...new Set(usage.keys)];
  return { ...usage, keys, count: usage.count - (usage.keys.length - keys.length) };
}

function readBy(evidence: Evidence, controller: Controller, source: Source): Usage | undefined {
  const { history, info } = evidence;
  const runs = history.latestRuns(controller.name);
  const isPartial =
    history.hasGap || info.probe.late || !!controller.phases.queued || !!controller.phases.running;
  const primaries = isPartial ? (evidence.primarySource(controller)?.size ?? 0) : 0;
  if (primaries > 0 && runs.length === 0) return undefined;
  const lookups = runs.flatMap(({ run }) => run.lookups.filter((lookup) => lookup.source === source.id));
  const keys = [...new Set(lookups.flatMap(({ found }) => found))];
  // A long list of keys is cut. Lookups that begin alike and are as long are taken for the same.
  const cut = new Map(
    lookups.map(({ found, foundCount }) => [`${found[0]} ${foundCount}`, foundCount - found.length]),
  );
  const seen = [...cut.values()].reduce((sum, more) => sum + more, keys.length);
  // Primaries whose run was not seen may each read as many others, unless all that were seen read the same.
  const isShared = runs.length > 1 && cut.size === 1 && lookups.length >= runs.length;
  const scale = isShared || runs.length === 0 ? 1 : Math.max(1, primaries / runs.length);
  return { count: Math.ceil(seen * scale), keys, lookups };
}

async function mappedBy(
  evidence: Evidence,
  controller: Controller,
  source: Source,
): Promise<Omit<Usage, 'lookups'> | undefined> {
  const { size = 0 } = source;
  const inputs = controller.inputs.filter((input) => input.source === source.id);
  if (inputs.length === 0) return { count: 0, keys: [] };
  const index = primaryIndexOf(source);
  if (index) {
    const query = { source: source.id, index: index.name, members: 1, limit: MAX_LIMIT };
    const page = await evidence.scan('index', query, size);
    if (!page) return undefined;
    const entries = page.items.filter(({ missing }) => !missing);
    const count = entries.reduce((sum, entry) => sum + entry.count, page.total - page.items.length);
    return { count, keys: entries.flatMap(({ members }) => members) };
  }
  const isPrimary = inputs.some(({ role }) => role === 'primary');
  const events = evidence.history.latestEvents(source.id, controller.name);
  if (events.length < Math.min(size, ENOUGH_EVENTS))
    // With a mapper from the primary, what matters is looked up.
    return inputs.every(({ reverseMapper }) => reverseMapper) ? { count: 0, keys: [] } : undefined;
  // An update that a filter refuses says nothing: the object may have passed when it was added.
  const isUnused = ({ fate, action }: (typeof events)[number]): boolean =>
    (fate === 'unmapped' && !isPrimary) || (fate === 'filtered' && action === 'add');
  const keys = events.filter((event) => !isUnused(event)).map(({ key }) => key);
  return { count: Math.ceil(keys.length * Math.max(1, size / events.length)), keys };
}
