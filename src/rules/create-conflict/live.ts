import type { Source } from '../../protocol/state';
import type { Evidence, LiveRule } from '../engine/live/evidence';
import { failingPrimaries, keysOf } from '../engine/live/failures';
import { groupsOf } from '../engine/live/groups';
import { holdsKindOf } from '../engine/live/own-objects';
import { kindOf, listOf, nodesOf, subjectOf } from '../engine/live/wording';

/** A create right after a create can miss the cache. That passes within a retry or two. */
const CACHE_LAG_MS = 1500;

export const live: LiveRule = {
  async *check(evidence) {
    const conflicts = (await failingPrimaries(evidence)).flatMap((failing) => {
      const latest = evidence.history.latestRun(failing.controller.name, failing.primary.key);
      const streak = latest?.streaks.conflict;
      return streak
        ? [{ ...failing, write: streak.write, run: latest.run, lasted: latest.run.at - streak.since }]
        : [];
    });
    for (const all of groupsOf(
      conflicts,
      ({ controller, write }) => `${controller.name} ${write.plural} ${write.node}`,
    )) {
      const [{ controller, write, run }] = all;
      const node = nodesOf(controller).find(({ name }) => name === write.node);
      const source = [node, ...run.lookups, ...controller.inputs]
        .map((each) => evidence.source(each?.source))
        .find((each) => each && holdsKindOf(each, write));
      const cause = evidence.findingOn(source, controller);
      // A cache whose watch is reconnecting is expected to lag.
      const lagging = source?.informers.some(({ failing, connected }) => failing && !connected);
      const group = all.filter(
        ({ primary, lasted }) => cause || primary.phase === 'failed' || (lasted >= CACHE_LAG_MS && !lagging),
      );
      if (group.length === 0) {
        evidence.unsettled = true;
        continue;
      }
      const objects = group.flatMap((each) => each.write.key ?? []);
      const why = cause
        ? `The lookup misses it because of ${cause.rule}: fix that first.`
        : await guess(evidence, source, objects[0]);
      const subject = subjectOf(controller, source, write.node);
      yield {
        severity: 'error',
        message: `${controller.name} tries to create ${source?.type.kind ?? write.plural} ${listOf(objects)}, which already exists (409), so ${kindOf(controller)} ${listOf(keysOf(group))} fails on every run. ${why}`,
        subject: {
          ...subject,
          code: node?.code ?? write.caller ?? subject.code,
          primaries: keysOf(group),
          objects,
        },
        causedBy: cause?.rule,
      };
    }
  },
};

async function guess(
  evidence: Evidence,
  source: Source | undefined,
  key: string | undefined,
): Promise<string> {
  const stored = source && key !== undefined ? await evidence.stored(source, key) : undefined;
  if (stored === undefined) return 'Look the object up before creating it, or use server-side apply.';
  if (stored)
    return 'The object is in the cache, so check how the code picks it from the results of its lookup.';
  return source?.labelSelector
    ? `The object is not in the cache, which selects "${source.labelSelector}": check that it has those labels.`
    : 'The object is not in the cache: compare the cache with the cluster.';
}
