import { keyOf, parseKey } from '../../model/keys';
import { holdsKindOf, kindOf, subjectOf } from '../../model/operator/topology';
import { listOf } from '../../model/wording';
import type { ReconcileEntry } from '../../protocol/history';
import { type Evidence, type Link, type LiveRule, SAMPLE } from '../engine/live/evidence';

const NAMES_TRIED = 30;

export const live: LiveRule = {
  async *check(evidence) {
    for (const link of evidence.links) {
      const { controller, source, input } = link;
      if (input.mapper?.kind !== 'custom' || input.reverseMapper || !source.size) continue;
      const empty = evidence.history
        .latestRuns(controller.name)
        .map(({ run }) => run)
        .filter(({ lookups }) =>
          lookups.some(
            (each) => each.source === source.id && each.via === 'primaryIndex' && each.foundCount === 0,
          ),
        )
        .filter(({ writes }) => !writes.some((write) => holdsKindOf(source, write)))
        .sort((a, b) => Number(b.outcome === 'failed') - Number(a.outcome === 'failed'));
      const found: { primary: string; object: string }[] = [];
      for (const run of empty.slice(0, SAMPLE)) {
        // Most empty lookups are rightly empty, and stay so until the next run.
        const kept = evidence.memory.carry(`rightly empty ${source.id} ${run.seq}`, () => ({
          settled: false,
        }));
        const object = kept.settled ? undefined : await overlooked(evidence, link, run);
        if (object === undefined) kept.settled = true;
        else found.push({ primary: run.primary, object });
      }
      if (!found[0]) continue;
      const primaries = found.map(({ primary }) => primary);
      const objects = found.map(({ object }) => object);
      yield {
        severity: 'warning',
        message: `${kindOf(controller)} ${listOf(primaries)} names ${source.type.kind} ${listOf(objects)}, which is in the cache, but its lookup is empty. The object was last mapped before the primary existed, and is not mapped again until it changes. Add a primary-to-secondary mapper to the source.`,
        subject: { ...subjectOf(controller, source), part: 'mapper', primaries, objects },
      };
    }
  },
};

/** A cached object that the primary's spec names, and that the mapper last saw before there was such a primary. */
async function overlooked(
  evidence: Evidence,
  { controller, source }: Link,
  run: ReconcileEntry,
): Promise<string | undefined> {
  const primaries = evidence.primarySource(controller);
  const primary = primaries && (await evidence.read('object', { source: primaries.id, key: run.primary }));
  const born = primary?.summary?.creationTimestamp;
  if (!primaries || !born || (await evidence.indexed(source, run.primary))?.length !== 0) return undefined;
  const seenAt = evidence.history.arrivalOf(primaries.id, run.primary) ?? Date.parse(born);
  const namespace = source.type.namespaced === false ? undefined : parseKey(run.primary).namespace;
  const names = new Set(
    referencesIn((primary.body as { spec?: unknown } | undefined)?.spec, source.type.kind),
  );
  for (const name of [...names].slice(0, NAMES_TRIED)) {
    const key = keyOf({ namespace, name });
    const stored = await evidence.stored(source, key);
    if (!stored?.creationTimestamp || Date.parse(stored.creationTimestamp) > Date.parse(born)) continue;
    const event = evidence.history.latestEvent(source.id, controller.name, key);
    if (!event || event.at <= seenAt) return key;
  }
  return undefined;
}

/** The strings under a field whose name suggests a reference, as `secretName` and `configRef.name` do. */
function referencesIn(value: unknown, kind: string, path = ''): string[] {
  if (typeof value === 'string') {
    const stem = kind.replace(/(?<=.)[A-Z].*/, '').toLowerCase();
    const suggestive = /Refs?\b|References?\b|Names?\b/.test(path) || path.toLowerCase().includes(stem);
    return suggestive && /^[a-z0-9][a-z0-9.:-]{0,252}$/.test(value) ? [value] : [];
  }
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([field, inner]) => referencesIn(inner, kind, `${path}.${field}`));
}
