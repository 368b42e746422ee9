import type { Session } from '../../live/session';
import { trackerOf } from '../../live/verdicts';
import { countByState, type Judged } from '../../model/operator/verdict';
import { grouped } from './text';

/** The primaries in trouble, as the background diagnosis or the tree last found them. It asks the operator nothing. */
export function lastTroubled(session: Session): Judged[] {
  const verdicts = trackerOf(session).at(session.info, session.state);
  return session.state.controllers.flatMap((controller) => verdicts.lastTroubled(controller));
}

/** As in `1 stuck, 2 failing`. */
export function describeTrouble(troubled: readonly Judged[]): string {
  const counts = Object.entries(countByState(troubled));
  return counts.flatMap(([state, amount]) => (amount ? `${grouped(amount)} ${state}` : [])).join(', ');
}
