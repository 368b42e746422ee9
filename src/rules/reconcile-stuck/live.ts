import { frameworkOf } from '../../model/frameworks';
import { type Group, groupsOf } from '../../model/groups';
import { describeDuration } from '../../model/health';
import { whereaboutsOf } from '../../model/operator/stacks';
import { kindOf, subjectOf } from '../../model/operator/topology';
import { listOf } from '../../model/wording';
import type { Controller } from '../../protocol/state';
import { type Evidence, type LiveFault, type LiveRule, SAMPLE, type Troubled } from '../engine/live/evidence';
import { type Movement, movementOf } from './movement';

type LongRun = Troubled<'longRun'>;
type Waiting = Troubled<'noWorker'>;

export const live: LiveRule = {
  async *check(evidence) {
    const { controllers } = evidence.state;
    const waiting = (
      await Promise.all(controllers.map((each) => evidence.troubled(each, 'noWorker')))
    ).flat();
    for (const controller of controllers) {
      const movements = new Map<string, Movement>();
      for (const judged of await evidence.verdicts.suspects(controller))
        movements.set(judged.primary.key, await movementOf(evidence, judged));
      let unnamed = waiting.filter((each) => each.controller === controller);
      const longRuns = await evidence.troubled(controller, 'longRun');
      for (const group of groupsOf(longRuns, ({ verdict }) => JSON.stringify([verdict.node, verdict.code]))) {
        const isOurs = (run?: { controller: Controller; key: string }) =>
          run?.controller.name === controller.name && group.some(({ primary }) => primary.key === run.key);
        const behind = waiting.filter(({ trouble }) => trouble.behind.some(isOurs));
        const named = new Set(unnamed.filter(({ trouble }) => isOurs(trouble.behind[0])));
        unnamed = unnamed.filter((each) => !named.has(each));
        yield longRunFault(
          evidence,
          group,
          group.map(({ primary }) => movements.get(primary.key)),
          behind,
          [...named],
        );
      }
      const looping = (await evidence.troubled(controller, 'loop')).map(({ primary }) => primary.key);
      if (unnamed[0]) yield backlogFault(evidence, unnamed as Group<Waiting>, looping);
    }
  },
};

/** `behind` are all that wait for these runs' workers, and `named` those that no other finding names. */
function longRunFault(
  evidence: Evidence,
  group: Group<LongRun>,
  movements: (Movement | undefined)[],
  behind: Waiting[],
  named: Waiting[],
): LiveFault {
  const [{ controller, primary, verdict, trouble }] = group.sort(
    (a, b) => a.verdict.since! - b.verdict.since!,
  );
  const { blocked } = whereaboutsOf(controller, trouble.stacks);
  const still = movements.includes('still');
  if (!still && movements.includes('unknown')) evidence.unsettled = true;
  const keys = group.map(({ primary }) => primary.key);
  const cost = primary.cached
    ? 'Its changes are not handled until the run ends.'
    : 'It is not in the cache now, but the run still holds a worker.';
  const advice = blocked
    ? 'Find what holds the lock and does not release it.'
    : 'Give the call a timeout, or return and ask to be run again in place of waiting.';
  return {
    severity:
      still && (behind.length > 0 || blocked) ? 'error' : still || behind.length > 0 ? 'warning' : 'hint',
    message: [
      verdict.message,
      keys.length > 1 && `The same holds for ${listOf(keys.slice(1))}.`,
      !still && movements.includes('moving') && 'It is still moving.',
      behind.length > 0 ? describeQueue(evidence, behind) : cost,
      advice,
    ]
      .filter(Boolean)
      .join(' '),
    subject: {
      ...subjectOf(controller, undefined, verdict.node),
      code: verdict.code,
      primaries: [
        ...keys,
        ...named.slice(0, Math.max(0, SAMPLE - keys.length)).map(({ primary }) => primary.key),
      ],
    },
  };
}

/** No run of this controller is overdue: the runs are too many or too slow, or another controller's hold the pool. */
function backlogFault(evidence: Evidence, waiting: Group<Waiting>, looping: string[]): LiveFault {
  const [{ controller, verdict, trouble }] = waiting;
  const [first] = trouble.behind;
  const words = first && whereaboutsOf(first.controller, first.stacks).words;
  const primaries = waiting.map(({ primary }) => primary.key);
  // A priority queue serves a loop's new events before what was queued at the start.
  const causedBy = evidence.findingFor(controller, looping)?.rule;
  return {
    severity: 'warning',
    causedBy,
    message: [
      `${kindOf(controller)} ${listOf(primaries)} cannot get a worker.`,
      describeQueue(evidence, waiting),
      words && `The longest run, of ${kindOf(first.controller)} ${first.key}, ${words}.`,
      causedBy
        ? `The runs of ${listOf(looping)} do not stop coming. Fix ${causedBy} first.`
        : `Make the runs shorter, or raise ${frameworkOf(evidence.state).words.workers}.`,
    ]
      .filter(Boolean)
      .join(' '),
    subject: { ...subjectOf(controller), code: verdict.code, primaries },
  };
}

function describeQueue({ state }: Evidence, waiting: Waiting[]): string {
  const controllers = [...new Set(waiting.map(({ controller }) => controller))];
  const total = controllers[0]?.workers?.total;
  const workers =
    total === 1
      ? 'The only worker is'
      : total === 2
        ? 'Both workers are'
        : `All ${total ? `${total} ` : ''}workers are`;
  const queued = Math.max(
    waiting.length,
    controllers.reduce((sum, { phases }) => sum + (phases.queued ?? 0), 0),
  );
  const oldest = waiting.reduce((since, { verdict }) => Math.min(since, verdict.since ?? since), state.now);
  const longest = describeDuration(state.now - oldest);
  return `${workers} busy, and ${queued === 1 ? `1 primary has waited for ${longest}` : `${queued} primaries wait, the oldest for ${longest}`}.`;
}
