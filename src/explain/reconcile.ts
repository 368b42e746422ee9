import type { Reader } from '../live/session';
import { describeFailure } from '../model/failure';
import type { Finding } from '../model/finding';
import { describeDuration } from '../model/health';
import { listOf } from '../model/wording';
import type { Cause, EventEntry } from '../protocol/history';
import type { Primary } from '../protocol/primaries';
import { deliveryLinks } from './delivery-links';
import {
  broken,
  type Evidence,
  type Explanation,
  findingsBehind,
  follow,
  isBroken,
  type Link,
  notChecked,
  ok,
  type Outcome,
} from './explanation';
import { historyOf, inquire, type Inquiry, subjectOf } from './inquiry';
import { controllerFor, primarySourceOf, type Reference, resolveKey } from './references';

const RECENT_EVENTS = 1000;

export interface ReconcileQuestion {
  primary: Reference;
  controller?: string;
  /** The sequence number of one reconcile in the history. Without it, the latest. */
  seq?: number;
}

type PrimaryInquiry = Inquiry & { row?: Primary };

/** Why did this reconcile run, or not run? */
export async function explainReconcile(
  reader: Reader,
  question: ReconcileQuestion,
  evidence: Evidence,
): Promise<Explanation> {
  const state = await reader.read('state', {});
  const controller = controllerFor(state, question.primary.kind, question.controller);
  const source = primarySourceOf(state, controller);
  if (!source) throw new Error(`The probe does not know where ${controller.name} gets its primaries from.`);
  const primary = await resolveKey(reader, evidence.link, source, question.primary);
  const inquiry: PrimaryInquiry = await inquire({
    ...evidence,
    reader,
    state,
    controller,
    primary,
    source,
    key: primary,
  });
  const name = `${source.type.kind} ${primary}`;

  if (question.seq !== undefined) {
    const reconciles = await historyOf(reader, {
      type: 'reconcile',
      controller: controller.name,
      primary,
      after: question.seq - 1,
      before: question.seq + 1,
    });
    return {
      question: `Why did this reconcile of ${name} run?`,
      steps: await follow([['ran', ran]], { ...inquiry, reconciles }),
      findings: [],
    };
  }
  inquiry.row = (await reader.read('primaries', { controller: controller.name, key: primary })).items[0];
  const delivery = await follow(deliveryLinks, inquiry);
  // When the primary arrives as it should, one line says so.
  const steps = isBroken(delivery)
    ? delivery
    : [
        ...delivery.filter(({ step, status }) => step === 'cached' || status === 'note'),
        ...(await follow(runLinks, inquiry)),
      ];
  const behind = findingsBehind(steps, evidence.findings);
  const namesIt = ({ subject }: Finding) =>
    subject?.controller === controller.name && subject.primaries?.includes(primary);
  const findings = evidence.findings.filter((finding) => behind.includes(finding) || namesIt(finding));
  return { question: `Why did ${name} reconcile, or not?`, steps, findings };
}

const runLinks: Link<PrimaryInquiry>[] = [
  ['running', running],
  ['ran', ran],
  ['dropped', dropped],
  ['next', next],
];

function running({ controller, state }: Inquiry): Outcome {
  if (controller.running) return ok(`${controller.name} is processing events.`);
  return broken(
    state.leadership === 'standby'
      ? 'This replica is on standby: only the leader reconciles. Attach to the leader.'
      : `${controller.name} has not started. It waits for its informers to sync.`,
  );
}

function ran(inquiry: Inquiry): Outcome {
  const [last] = inquiry.reconciles;
  if (!last)
    return notChecked('The history holds no reconcile of it: it ran before the probe started, or long ago.');
  const causes = listOf(last.causes.map((cause) => describeCause(inquiry, cause, last.attempt)));
  const ending = last.error
    ? `It failed with ${describeFailure(last.error)}.`
    : `It ${last.outcome === 'rescheduled' ? 'asked to run again' : last.outcome}.`;
  const message = `A ${last.kind} ran ${describeDuration(inquiry.state.now - last.startedAt)} ago, ${causes ? `because ${causes}` : 'for a cause that the probe did not see'}. ${ending}`;
  return { status: last.error ? 'note' : 'ok', message };
}

const pastTense = { add: 'was added', update: 'changed', delete: 'was deleted', unknown: 'had an event' };

function describeCause(
  { state }: Inquiry,
  { kind, source, key, action = 'unknown', resourceVersion }: Cause,
  attempt?: number,
): string {
  if (kind === 'retry') return attempt ? `retry ${attempt} was due` : 'a retry was due';
  if (kind === 'schedule') return 'a scheduled run was due';
  const origin = state.sources.find(({ id }) => id === source);
  if (!key) return `${origin ? `"${origin.name}"` : 'a source'} sent an event`;
  return `${origin?.type.kind ?? 'object'} ${key} ${pastTense[action]}${resourceVersion ? ` (version ${resourceVersion})` : ''}`;
}

/** Events since the last run that concern the primary and did not reach it. */
async function dropped(inquiry: PrimaryInquiry): Promise<Outcome> {
  const { reader, controller, primary, source, cached, state } = inquiry;
  if (!(await reader.read('info', {})).capabilities.includes('events'))
    return notChecked('The probe does not report events.');
  const since = inquiry.reconciles[0]?.startedAt ?? 0;
  const recent = await historyOf(reader, {
    type: 'event',
    controller: controller.name,
    limit: RECENT_EVENTS,
  });
  const secondaries = await indexedSecondaries(inquiry);
  const concerns = (event: EventEntry) =>
    event.source === source.id
      ? event.key === primary
      : secondaries.has(`${event.source} ${event.key}`) ||
        event.owners?.some(({ uid }) => uid === cached?.uid);
  const missed = recent.filter(
    (event) =>
      event.at >= since &&
      concerns(event) &&
      !(event.fate === 'mapped' && (event.primaries ?? [event.key]).includes(primary)),
  );
  const event = missed.find(({ fate }) => fate !== 'ownWrite') ?? missed[0];
  if (!event) {
    const seenAll = recent.length < RECENT_EVENTS || recent.at(-1)!.at < since;
    return seenAll
      ? ok('No event for it was dropped since.')
      : notChecked(
          `None of the controller's last ${RECENT_EVENTS} events was a dropped one of its own; earlier ones were not read.`,
        );
  }
  const origin = state.sources.find(({ id }) => id === event.source) ?? source;
  const fields = event.changes?.length ? ` in ${listOf(event.changes.map(({ path }) => path))}` : '';
  const others = missed.length > 1 ? ` ${missed.length} events did not reach it in all.` : '';
  const what = `${origin.type.kind} ${event.key} ${pastTense[event.action]}${fields} ${describeDuration(state.now - event.at)} ago`;
  const part = event.fate === 'filtered' || event.fate === 'ownWrite' ? undefined : 'mapper';
  return {
    status: 'note',
    message: `${what}, and ${describeFate(event)}${others}`,
    subject: subjectOf({ ...inquiry, source: origin, key: event.key }, part),
  };
}

function describeFate({ fate, filter, primaries = [], error }: EventEntry): string {
  if (error) return `handling the event threw ${describeFailure(error)}.`;
  if (fate === 'ownWrite') return "the event was skipped as the operator's own write.";
  if (fate !== 'filtered') return `the mapper gave the event to ${listOf(primaries) || 'no primary'}.`;
  const generation = /generation/i.test(filter ?? '')
    ? ' Labels, annotations and status do not raise the generation.'
    : '';
  return `${filter ? `the filter "${filter}"` : 'a filter'} dropped the event.${generation}`;
}

async function indexedSecondaries({ reader, state, controller, primary }: Inquiry): Promise<Set<string>> {
  const secondaries = new Set<string>();
  for (const { id, indexes } of state.sources.filter(({ id }) =>
    controller.inputs.some(({ source }) => source === id),
  )) {
    const index = indexes.find(({ kind, status }) => kind === 'primary' && status === 'used');
    const page = index && (await reader.read('index', { source: id, index: index.name, key: primary }));
    for (const key of page?.items[0]?.members ?? []) secondaries.add(`${id} ${key}`);
  }
  return secondaries;
}

function next({ row, state, controller }: PrimaryInquiry): Outcome | undefined {
  if (!row) return undefined;
  const due = row.nextRunAt === undefined ? undefined : `in ${describeDuration(row.nextRunAt - state.now)}`;
  const nextRun = `The next event starts a reconcile${due ? `, or the timer ${due}` : ''}.`;
  switch (row.phase) {
    case 'running':
      return ok('It is being reconciled now. Further events wait, and then start one more run.');
    case 'queued':
      return ok('It is queued, waiting for a free worker or the rate limit.');
    case 'retrying':
      return ok(
        `Retry${row.attempt ? ` ${row.attempt}` : ''}${controller.maxAttempts ? ` of ${controller.maxAttempts}` : ''} is due${due ? ` ${due}` : ''}.`,
      );
    case 'failed':
      return broken(`No retry is left. ${nextRun}`, 'retries-exhausted', {
        controller: controller.name,
        controllerCode: controller.code,
        primaries: [row.key],
      });
    default:
      return ok(`Nothing is pending. ${nextRun}`);
  }
}
