import { outdates, type QueryScope } from '../../live/outdating';
import type { Change, Reader, Session } from '../../live/session';
import { DEFAULT_LIMIT } from '../../protocol/constants';
import type { Answer, Query, Route } from '../../protocol/routes';

const UNUSED_MS = 10_000;
/** Counting walks the whole cache, so with 50,000 objects it is done once a second, and listing them all every 10. */
const REUSE_MS_PER_OBJECT = { count: 0.02, list: 0.2 };

interface Entry {
  route: Route;
  query: QueryScope & { limit?: number };
  answer: Promise<unknown>;
  usedAt: number;
  /** Until then it is used even if it is outdated. */
  heldUntil: number;
  outdated?: boolean;
}

/** Remembers answers until the operator says that they changed, so that redrawing the tree costs it nothing. */
export class Reads implements Reader {
  private readonly entries = new Map<string, Entry>();

  constructor(private readonly session: Pick<Session, 'read' | 'state'>) {}

  read<R extends Route>(route: R, query: Query<R>): Promise<Answer<R>> {
    const id = route + JSON.stringify(query);
    let entry = this.entries.get(id);
    if (!entry || (entry.outdated && Date.now() >= entry.heldUntil)) {
      const answer = this.session.read(route, query);
      const made = (entry = {
        route,
        query,
        answer,
        usedAt: 0,
        heldUntil: Date.now() + this.holdMs(route, query),
      });
      this.entries.set(id, made);
      made.answer.catch(() => this.entries.get(id) === made && this.entries.delete(id));
    }
    entry.usedAt = Date.now();
    return entry.answer as Promise<Answer<R>>;
  }

  forget(change: Change): void {
    for (const [id, entry] of this.entries) {
      entry.outdated ||= outdates(change, this.session.state, entry.route, entry.query);
      if (change.all || Date.now() - entry.usedAt > UNUSED_MS) this.entries.delete(id);
    }
  }

  private holdMs(route: Route, query: Entry['query']): number {
    const { limit = DEFAULT_LIMIT } = query;
    const cost = route === 'namespaces' || limit === 0 ? 'count' : limit > DEFAULT_LIMIT && 'list';
    if (!cost || query.source === undefined) return 0;
    const size = this.session.state.sources.find(({ id }) => id === query.source)?.size ?? 0;
    return Math.floor(size * REUSE_MS_PER_OBJECT[cost]);
  }
}
