import type { Session } from '../../live/session';
import type { HistoryEntry, HistoryPage } from '../../protocol/history';
import { MAX_LIMIT } from '../../protocol/constants';
import type { Info } from '../../protocol/state';
import type { Place } from '../core/place';
import { grouped } from '../core/text';

/** A stretch of time that the timeline cannot account for. */
export interface Gap {
  id: string;
  label: string;
  reason: string;
}

export type Item = { entry: HistoryEntry; instance: string } | { gap: Gap };

export interface Stretch {
  /** Newest first. */
  items: Item[];
  hasOlder: boolean;
}

/** Reads the newest entries about one place, and marks where something is missing. */
export class History {
  limit = 100;
  private last?: { instance: string; items: Item[] };
  /** What was on show when the operator restarted. Its probe's history ended with it. */
  private beforeRestart: Item[] = [];

  constructor(
    private readonly session: Session,
    readonly place: Place,
  ) {}

  showOlder(): void {
    this.limit = Math.min(MAX_LIMIT, this.limit * 2);
  }

  async read(): Promise<Stretch> {
    const { session, limit } = this;
    const { controller, primary, source, key } = this.place;
    const filter = source === undefined ? { controller, primary } : { source, key };
    const { info, status } = session;
    const page = await session.read('history', { ...filter, limit });
    const holes = status.kind === 'recording' ? await holesIn(session, page) : [];
    const items = [
      ...page.items.map((entry) => ({ seq: entry.seq, item: { entry, instance: info.instance } })),
      ...holes.map(({ from, to }) => ({ seq: from, item: { gap: notRecorded(from, to) } })),
    ]
      .sort((a, b) => b.seq - a.seq)
      .map(({ item }): Item => item);

    if (this.last && this.last.instance !== info.instance && status.kind !== 'recording')
      this.beforeRestart = [{ gap: RESTARTED }, ...this.last.items];
    this.last = { instance: info.instance, items };
    const earlier = page.more ? [] : [...gapsBefore(page, info), ...this.beforeRestart];
    return {
      items: [...gapsAfter(session, page), ...items, ...earlier],
      hasOlder: page.more && limit < MAX_LIMIT,
    };
  }
}

const RESTARTED: Gap = {
  id: 'restarted',
  label: 'The operator restarted',
  reason: 'Below is what had been read before that. Its last moments may be missing.',
};

function gapsAfter({ status }: Session, { lost }: HistoryPage): Item[] {
  const gaps: Gap[] = [];
  if (status.kind === 'disconnected' || status.kind === 'notResponding')
    gaps.push({ id: 'away', label: 'Nothing newer is known', reason: status.reason });
  if (lost > 0)
    gaps.push({
      id: 'lost',
      label: `${grouped(lost)} not captured`,
      reason: 'The probe failed to record some facts, at unknown times.',
    });
  return gaps.map((gap) => ({ gap }));
}

function gapsBefore({ oldest }: HistoryPage, { probe }: Info): Item[] {
  if (oldest > 1) {
    const reason = `The probe keeps only its newest entries, and has let go of ${grouped(oldest - 1)}.`;
    return [{ gap: { id: 'dropped', label: 'Earlier history is gone', reason } }];
  }
  const reason = 'The probe began to record after the operator had started.';
  return probe.late ? [{ gap: { id: 'late', label: 'Earlier history was not seen', reason } }] : [];
}

function notRecorded(from: number, to: number): Gap {
  const label = `${grouped(to - from + 1)} not recorded`;
  return { id: `hole:${from}`, label, reason: 'The operator was busier than the recording could follow.' };
}

/** A filtered page skips numbers anyway, so holes are looked for in the whole sequence, which is in memory. */
async function holesIn(session: Session, shown: HistoryPage): Promise<{ from: number; to: number }[]> {
  const holes = [];
  let after = shown.more ? shown.items[0]!.seq : Math.max(0, shown.oldest - 1);
  for (let more = true; more;) {
    const page = await session.read('history', { after, limit: MAX_LIMIT });
    for (const { seq } of page.items) {
      if (seq > after + 1) holes.push({ from: after + 1, to: seq - 1 });
      after = seq;
    }
    more = page.more;
  }
  return holes;
}
