import type { Session } from '../../live/session';
import { failureSummary } from '../../model/failure';
import { clock, describeCause, describeMilliseconds } from '../../model/operator/entry-wording';
import { errorsOf } from '../../model/operator/run-errors';
import type { ReconcileEntry } from '../../protocol/history';
import type { Place } from '../core/place';
import { dotted } from '../core/text';
import { failureDetail } from '../explorer/rows/failure';
import type { RunPlace } from '../page';
import { bad, good } from '../tree/icons';
import { facts, type Row } from '../tree/row';
import { traceCauses } from './causes';
import { diffOf, type EntryRow } from './event-rows';

/** A click shows the run on its primary's page. Under it are its causes. */
export function reconcileRow(session: Session, run: ReconcileEntry): EntryRow {
  const { state } = session;
  const { controller, primary, kind, outcome, attempt, error } = run;
  const place: Place = { sessionId: session.id, controller, primary, seq: run.seq };
  const argument: RunPlace = { ...place, run };
  const label = `${kind === 'cleanup' ? 'Cleanup' : 'Reconcile'} ${primary}`;
  const took = `${outcome} in ${describeMilliseconds(run.at - run.startedAt)}`;
  const owner = state.controllers.find(({ name }) => name === controller);
  const failure = error && owner ? errorsOf(owner, { lastError: error }, run)[0]?.failure : error;
  const causeRows = async (): Promise<Row[]> =>
    (await traceCauses(session, run)).map(({ cause, event, fields }, index) => ({
      id: String(index),
      label: `Cause: ${describeCause(state, cause)}`,
      description: dotted(fields, cause.resourceVersion && `version ${cause.resourceVersion}`),
      icon: { name: cause.kind === 'event' ? 'zap' : 'watch' },
      action: event && diffOf(event),
    }));
  return {
    // The timeline is in the order that things ended.
    label: `${clock(run.at, true)} ${label}`,
    description: dotted(took, attempt && `retry ${attempt}`, failure && failureSummary(failure)),
    tooltip: facts(`${label}: ${took}`, {
      Controller: controller,
      Started: clock(run.startedAt, true),
      Version: run.resourceVersion,
      Causes: run.causes.map((cause) => describeCause(state, cause)).join(', '),
      Error: failure && failureDetail(failure),
    }),
    icon: outcome === 'failed' ? bad('error') : outcome === 'succeeded' ? good('pass') : { name: 'watch' },
    words: ['reconcile'],
    place,
    action: { command: 'cacheglass.showPrimary', argument },
    children: run.causes.length > 0 ? causeRows : undefined,
  };
}
