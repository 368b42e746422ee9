import { deletion } from './rulings/deletion';
import { type PrimaryFacts, type Ruling, ruling } from './rulings/facts';
import { failure } from './rulings/failure';
import { loop } from './rulings/loop';
import { overdue, pending } from './rulings/progress';
import { atRest } from './rulings/rest';
import type { Verdict } from './verdict';

/** The one function that gives a primary its verdict. Trouble comes first, and else the first ruling that applies. */
export function verdictOf(facts: PrimaryFacts): Verdict {
  const blind = unjudgeable(facts);
  const rulings = blind
    ? [blind]
    : [overdue, failure, loop, deletion, pending].flatMap((each) => each(facts) ?? []);
  const { why, brief, ...chosen } = rulings.find(({ trouble }) => trouble) ?? rulings[0] ?? atRest(facts);
  const name = `${facts.controller.type?.kind ?? 'Primary'} ${facts.primary.key}`;
  const { state } = chosen;
  return {
    ...chosen,
    message: `${state === 'unknown' ? `The state of ${name}` : name} is ${state}: ${why}.`,
    summary: brief ? `${state}: ${brief}` : state,
  };
}

function unjudgeable(facts: PrimaryFacts): Ruling | undefined {
  const { outOfReach, controller, state } = facts;
  if (outOfReach) {
    const last = verdictOf({ ...facts, outOfReach: undefined });
    const why = `${outOfReach.replace(/^T/, 't')} When last seen, it was ${last.summary}`;
    return ruling('unknown', `was ${last.summary}`, why);
  }
  if (controller.running) return undefined;
  return state.leadership === 'standby'
    ? ruling('unknown', 'on standby', 'this replica is on standby, and only the leader reconciles')
    : ruling('unknown', 'not started', `${controller.name} is not processing events`);
}
