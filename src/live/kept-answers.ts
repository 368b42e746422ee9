import type { Route } from '../protocol/routes';
import type { State } from '../protocol/state';
import { outdates, type QueryScope } from './outdating';
import type { Change } from './session';

const MAX_ANSWERS = 400;
const MAX_KEPT_PAGE = 1000;

interface Scope extends QueryScope {
  limit?: number;
  after?: unknown;
}

interface Kept {
  route: Route;
  query: Scope;
  answer: unknown;
  /** When the operator first said that it changed. */
  outdatedAt?: number;
}

const idOf = (route: Route, query: object): string =>
  route + JSON.stringify(query, Object.keys(query).sort());

/** The latest answers, so that what is on screen stays there during a pause or after a disconnect. */
export class KeptAnswers {
  private readonly answers = new Map<string, Kept>();

  get(route: Route, query: object): unknown {
    return this.answers.get(idOf(route, query))?.answer;
  }

  set(route: Route, query: Scope, answer: unknown): void {
    const followsHistory = route === 'history' && query.after !== undefined;
    if (followsHistory || (query.limit ?? 0) > MAX_KEPT_PAGE) return;
    const id = idOf(route, query);
    this.answers.delete(id);
    this.answers.set(id, { route, query, answer });
    if (this.answers.size > MAX_ANSWERS) this.answers.delete(this.answers.keys().next().value!);
  }

  outdate(change: Change, state: State, now: number): void {
    for (const kept of this.answers.values())
      if (outdates(change, state, kept.route, kept.query)) kept.outdatedAt ??= now;
  }

  /** Forgets what is too old to stand under the age that the session shows. */
  dropOutdatedBefore(time: number): void {
    for (const [id, { outdatedAt }] of this.answers)
      if (outdatedAt !== undefined && outdatedAt < time) this.answers.delete(id);
  }
}
