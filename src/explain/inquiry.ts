import type { ClusterObject } from '../cluster';
import { NotKeptError } from '../live/errors';
import type { Reader } from '../live/session';
import type { Verdicts } from '../live/verdicts';
import { messageOf } from '../model/errors';
import type { Subject } from '../model/finding';
import { reporterOf } from '../model/operator/findings';
import { whyIncomparable } from '../model/operator/selection';
import { subjectOf as subjectOfSource, subjectOfMapper } from '../model/operator/topology';
import type { Judged } from '../model/operator/verdict';
import type { EventEntry, HistoryEntry, ReconcileEntry } from '../protocol/history';
import type { ObjectSummary } from '../protocol/objects';
import type { Query } from '../protocol/routes';
import type { Controller, Input, Source, State } from '../protocol/state';
import { broken, type Evidence, type Outcome } from './explanation';

/** One object on its way, through one source, to one primary. */
export interface Inquiry extends Evidence {
  reader: Reader;
  verdicts: Verdicts;
  /** Absent when the controller does not know the primary. */
  judged?: Judged;
  state: State;
  controller: Controller;
  primary: string;
  source: Source;
  /** Absent when the controller only reads the source and does not listen to it. */
  input?: Input;
  key: string;
  truth: { object?: ClusterObject; unknownBecause?: string };
  cached?: ObjectSummary;
  /** The primary's latest reconciles, newest first. */
  reconciles: ReconcileEntry[];
  /** The latest event on the object. */
  event?: EventEntry;
}

const RECONCILES = 20;

export async function inquire(
  base: Omit<Inquiry, 'input' | 'judged' | 'truth' | 'cached' | 'reconciles' | 'event'>,
): Promise<Inquiry> {
  const { reader, controller, primary, source, key } = base;
  const events = await historyOf(reader, { type: 'event', source: source.id, key, limit: 20 });
  const inputs = controller.inputs.filter((input) => input.source === source.id);
  return {
    ...base,
    input: inputs.find(({ role }) => (role === 'primary') === (key === primary)) ?? inputs[0],
    judged: await base.verdicts.of(controller, primary),
    truth: await truthOf(base, source, key),
    cached: (await reader.read('object', { source: source.id, key })).summary,
    reconciles: await historyOf(reader, {
      type: 'reconcile',
      controller: controller.name,
      primary,
      limit: RECONCILES,
    }),
    event: events.find((event) => (event.controller ?? controller.name) === controller.name),
  };
}

/** Newest first. */
export async function historyOf<T extends 'event' | 'reconcile'>(
  reader: Reader,
  query: Query<'history'> & { type: T },
): Promise<Extract<HistoryEntry, { type: T }>[]> {
  try {
    return (await reader.read('history', query)).items.toReversed() as Extract<HistoryEntry, { type: T }>[];
  } catch (error) {
    if (error instanceof NotKeptError) return [];
    throw error;
  }
}

async function truthOf({ link }: Evidence, source: Source, key: string): Promise<Inquiry['truth']> {
  if (source.server !== undefined)
    return { unknownBecause: `Its source is not compared: ${whyIncomparable(source)}.` };
  if (!link.cluster) return { unknownBecause: link.reason };
  try {
    return { object: await link.cluster.metadata(source.type, key) };
  } catch (error) {
    return { unknownBecause: messageOf(error) };
  }
}

export function subjectOf(
  { controller, source, primary, key }: Pick<Inquiry, 'controller' | 'source' | 'primary' | 'key'>,
  part?: Subject['part'],
  node?: string,
): Subject {
  const subject = (part === 'mapper' ? subjectOfMapper : subjectOfSource)(controller, source, node);
  return { ...subject, part, primaries: [primary], objects: [key] };
}

/** A break at the line where the primary is in trouble. Undefined when it is not. */
export function troubleOf({ judged, controller, primary }: Inquiry, message: string): Outcome | undefined {
  const { trouble, code, node } = judged?.verdict ?? {};
  const subject = { ...subjectOfSource(controller, undefined, node), code, primaries: [primary] };
  return trouble && broken(message, reporterOf(trouble), subject);
}
