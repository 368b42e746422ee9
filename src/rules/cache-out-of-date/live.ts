import { groupsOf } from '../../model/groups';
import { informerHealth } from '../../model/health';
import { type Difference, isPastLag, watchProgress } from '../../model/operator/staleness';
import { subjectOfSource } from '../../model/operator/topology';
import { listOf } from '../../model/wording';
import type { Source } from '../../protocol/state';
import { type Evidence, type LiveRule, SAMPLE } from '../engine/live/evidence';

const verbs = { missing: 'lacks', lingering: 'still holds the deleted', stale: 'has an old version of' };

export const live: LiveRule = {
  async *check(evidence) {
    for (const source of evidence.state.sources) {
      const differences = evidence.survey?.of(source)?.differences ?? [];
      if (differences.length === 0) continue;
      const health = source.informers.map((informer) =>
        informerHealth(
          informer,
          evidence.state.now,
          evidence.history.watchEntries(source.id, informer.namespace),
        ),
      );
      const cause = evidence.findingOn(source)?.rule ?? health.find(({ level }) => level === 'broken')?.rule;
      // A watch that is reconnecting will catch up, and the tree says that it is.
      if (!cause && health.some(({ level }) => level !== 'healthy')) continue;
      const lasting = await stillDifferent(evidence, source, differences.slice(0, SAMPLE));
      if (lasting.length === 0 || !(cause ?? hasOutlastedLag(evidence, source, lasting))) continue;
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

function hasOutlastedLag(evidence: Evidence, source: Source, differences: Difference[]): boolean {
  const stillFor = evidence.ageOf(`standstill ${source.id} ${watchProgress(source)}`);
  const ages = differences.map(({ key, cacheVersion }) =>
    evidence.ageOf(`differs ${source.id} ${key} ${cacheVersion}`),
  );
  const past = isPastLag(stillFor, Math.max(...ages));
  if (!past) evidence.unsettled = true;
  return past;
}
