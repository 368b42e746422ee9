import type { Difference } from '../../cluster/compare';
import { informerHealth } from '../../model/health';
import type { Source } from '../../protocol/state';
import { type Evidence, type LiveRule, SAMPLE } from '../engine/live/evidence';
import { groupsOf } from '../engine/live/groups';
import { listOf, subjectOfSource } from '../engine/live/wording';

/** After the comparison has seen a difference twice, how long the watch must also stand still. */
const STANDSTILL_MS = 3000;
/** How far a watch that is moving may trail the cluster. */
const LONGEST_LAG_MS = 60_000;

const verbs = { missing: 'lacks', lingering: 'still holds the deleted', stale: 'has an old version of' };

export const live: LiveRule = {
  async *check(evidence) {
    for (const source of evidence.state.sources) {
      const differences = evidence.survey?.of(source)?.differences ?? [];
      if (differences.length === 0) continue;
      const health = source.informers.map((informer) => informerHealth(informer, evidence.state.now));
      const cause = health.find(({ level }) => level === 'broken')?.rule ?? watchFindingOn(evidence, source);
      // A watch that is reconnecting will catch up, and the tree says that it is.
      if (!cause && health.some(({ level }) => level !== 'healthy')) continue;
      const lasting = await stillDifferent(evidence, source, differences.slice(0, SAMPLE));
      if (lasting.length === 0 || !(cause ?? isPastLag(evidence, source, lasting))) continue;
      const parts = groupsOf(lasting, ({ kind }) => kind).map((group) => {
        const [{ kind }] = group;
        const total = differences.filter((each) => each.kind === kind).length;
        return `${verbs[kind]} ${listOf(
          group.map(({ key }) => key),
          differences.length > SAMPLE ? total : 0,
        )}`;
      });
      const advice = cause
        ? `Fix ${cause} first.`
        : 'Its watch reports no error, so the connection has probably stalled: restart the operator, and check the proxies and load balancers on the way to the API server.';
      yield {
        severity: 'warning',
        message: `The ${source.type.kind} cache ${parts.join(', and ')}, for longer than lag explains. The operator acts on what it has cached. ${advice}`,
        subject: { ...subjectOfSource(evidence.state, source), objects: lasting.map(({ key }) => key) },
        causedBy: cause,
      };
    }
  },
};

function watchFindingOn(evidence: Evidence, source: Source) {
  const rule = evidence.findingOn(source)?.rule;
  return rule === 'watch-stuck-ahead' || rule === 'watch-stuck-expired' ? rule : undefined;
}

async function stillDifferent(
  evidence: Evidence,
  source: Source,
  differences: Difference[],
): Promise<Difference[]> {
  const stored = await Promise.all(differences.map(({ key }) => evidence.stored(source, key)));
  return differences.filter(
    ({ cacheVersion }, index) =>
      stored[index] !== undefined && stored[index]?.resourceVersion === cacheVersion,
  );
}

function isPastLag(evidence: Evidence, source: Source, differences: Difference[]): boolean {
  const progress = source.informers.map((each) => `${each.resourceVersion} ${each.lastWatchAt}`).join();
  const stillFor = evidence.ageOf(`standstill ${source.id} ${progress}`);
  const ages = differences.map(({ key, cacheVersion }) =>
    evidence.ageOf(`differs ${source.id} ${key} ${cacheVersion}`),
  );
  const past = stillFor >= STANDSTILL_MS || Math.max(...ages) >= LONGEST_LAG_MS;
  if (!past) evidence.unsettled = true;
  return past;
}
