import { groupsOf } from '../../model/groups';
import { selectionFor } from '../../model/operator/selection';
import { holdsKindOf, kindOf, nodesOf, subjectOf } from '../../model/operator/topology';
import { listOf } from '../../model/wording';
import type { Source } from '../../protocol/state';
import type { Evidence, LiveRule } from '../engine/live/evidence';
import { failingPrimaries, keysOf } from '../engine/live/failures';

/** A create right after a create can miss the cache. That passes within a retry or two. */
const CACHE_LAG_MS = 1500;

export const live: LiveRule = {
  async *check(evidence) {
    const conflicts = (await failingPrimaries(evidence)).flatMap((failing) => {
      const latest = evidence.history.latestRun(failing.controller.name, failing.primary.key);
      const streak = latest?.streaks.conflict;
      if (!streak) return [];
      const { controller, primary } = failing;
      const { write } = streak;
      const node = nodesOf(controller).find(({ name }) => name === write.node);
      const source = [node, ...latest.run.lookups, ...controller.inputs]
        .map((each) => evidence.source(each?.source))
        .find((each) => each && holdsKindOf(each, write));
      const cause = evidence.findingOn(source, controller);
      return [{ controller, primary, write, node, source, cause, lasted: latest.run.at - streak.since }];
    });
    const explained = await Promise.all(
      conflicts.map(async (each) => ({
        ...each,
        why: each.cause
          ? `The lookup misses it because of ${each.cause.rule}: fix that first.`
          : await guess(evidence, each.source, each.write.key),
      })),
    );
    for (const all of groupsOf(explained, ({ controller, write, why }) =>
      JSON.stringify([controller.name, write.plural, write.node, write.caller, why]),
    )) {
      const [{ controller, write, node, source, cause, why }] = all;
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
  const selector = source && key !== undefined && selectionFor(source, key)?.labelSelector;
  return selector
    ? `The object is not in the cache, which selects "${selector}": check that it has those labels.`
    : 'The object is not in the cache: compare the cache with the cluster.';
}
