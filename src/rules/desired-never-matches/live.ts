import type { Group } from '../../model/groups';
import { objectIdOf } from '../../model/operator/streaks';
import { alteredFields, isInPodTemplate, pathsOf } from '../../model/operator/writes/fields';
import { type FieldStreak, hasDrifted } from '../../model/operator/writes/series';
import { describeFields } from '../../model/operator/writes/wording';
import type { Write, WrittenField } from '../../protocol/history';
import type { Evidence, LiveFault, LiveRule } from '../engine/live/evidence';
import { loopsOf, type Repeated, sampleBySite, siteOf, streaksOf } from '../engine/live/writes';

/** One or two may come of a cache that lags. */
const IDLE_RUNS = 3;

export const live: LiveRule = {
  async *check(evidence) {
    const idOf = ({ controller, latest, streak }: Repeated) =>
      [controller.name, latest.run.primary, objectIdOf(streak.write)].join(' ');
    const causes = new Map((await loopsOf(evidence)).map((each) => [idOf(each), each.streak.cause]));
    const idle = streaksOf(
      evidence,
      ({ idle, pruned, misdirected }) => !pruned && !misdirected && idle && idle.runs >= IDLE_RUNS && idle,
    );
    const spinning = await loopsOf(evidence, 'noEffect');
    const unexplained = (each: Repeated) => !causes.has(idOf(each));
    for (const group of await sampleBySite(evidence, [...spinning, ...idle.filter(unexplained)]))
      yield withoutEffect(evidence, group, !group.every(unexplained));
    const drifting = streaksOf(evidence, ({ drifting }) => hasDrifted(drifting) && drifting).filter(
      (each) => unexplained(each) || causes.get(idOf(each)) === 'drift',
    );
    for (const group of await sampleBySite(evidence, drifting)) yield everChanging(evidence, group);
  },
};

function withoutEffect(evidence: Evidence, group: Group<Repeated>, loops: boolean): LiveFault {
  const { write, primaries, objects, place, subject } = siteOf(evidence, group);
  const advice = write.node
    ? 'Give each field as the server stores it, or override match.'
    : 'Set only your own fields on the object that you read, each as the server stores it, or use server-side apply.';
  return {
    severity: loops ? 'warning' : 'hint',
    message: `Every reconcile of ${primaries} writes ${objects}${place}, and the write changes nothing${loops ? ', yet the next run follows at once' : ''}. The desired object never matches the stored one${differencesOf(write)}. ${advice}`,
    subject,
  };
}

function differencesOf(write: Write): string {
  const fields = alteredFields(write);
  const those = (test: (field: WrittenField) => boolean) => describeFields(pathsOf(fields.filter(test)));
  const rewritten = those(({ sent, stored }) => sent !== undefined && stored !== undefined);
  const omitted = those(({ stored }) => stored === undefined);
  const defaulted = those(({ sent }) => sent === undefined);
  const differences = [
    rewritten && `stores ${rewritten} otherwise than it is sent`,
    omitted && `leaves out ${omitted}, which the write sends`,
    defaulted && `fills in ${defaulted}, which the write leaves out`,
  ].filter(Boolean);
  return differences.length > 0
    ? `: the server ${differences.join('; it ')}`
    : ', usually because the server defaults or rewrites a field';
}

function everChanging(evidence: Evidence, group: Group<Repeated<FieldStreak>>): LiveFault {
  const { primaries, objects, place, subject } = siteOf(evidence, group);
  const { paths } = group[0].streak;
  const rolls = paths.some(isInPodTemplate);
  return {
    severity: rolls ? 'warning' : 'hint',
    message: `Every reconcile of ${primaries} writes ${objects}${place} with a new value in ${describeFields(paths)}, though nothing that it watches has changed.${rolls ? ' That is in the pod template, so every write replaces the pods.' : ''} If the value comes from a clock, a random source or the order of a map, derive it from the inputs, or keep the one that is stored.`,
    subject,
  };
}
