import type { Change, Reader, Session } from '../../live/session';
import type { Answer, Query, Route } from '../../protocol/routes';

const UNUSED_MS = 10_000;

interface Entry {
  route: Route;
  query: { source?: string; controller?: string };
  answer: Promise<unknown>;
  usedAt: number;
}

/** Remembers answers until the operator says that they changed, so that redrawing the tree costs it nothing. */
export class Reads implements Reader {
  private readonly entries = new Map<string, Entry>();

  constructor(private readonly session: Pick<Session, 'read' | 'state'>) {}

  read<R extends Route>(route: R, query: Query<R>): Promise<Answer<R>> {
    const id = route + JSON.stringify(query);
    let entry = this.entries.get(id);
    if (!entry) {
      const made = (entry = { route, query, answer: this.session.read(route, query), usedAt: 0 });
      this.entries.set(id, made);
      made.answer.catch(() => this.entries.get(id) === made && this.entries.delete(id));
    }
    entry.usedAt = Date.now();
    return entry.answer as Promise<Answer<R>>;
  }

  forget({ all, sources, controllers }: Change): void {
    // A primary that comes or goes changes which index keys are missing, in sources that did not change.
    const primariesChanged = this.session.state.controllers.some(({ inputs }) =>
      inputs.some(({ role, source }) => role === 'primary' && sources.includes(source)),
    );
    for (const [id, { route, query, usedAt }] of this.entries) {
      const outdated =
        all ||
        (query.source !== undefined && sources.includes(query.source)) ||
        (query.controller !== undefined && controllers.includes(query.controller)) ||
        (primariesChanged && (route === 'index' || route === 'primaries'));
      if (outdated || Date.now() - usedAt > UNUSED_MS) this.entries.delete(id);
    }
  }
}
