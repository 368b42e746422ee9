import { primarySourceOf } from '../../model/operator/topology';
import type { HistoryPage } from '../../protocol/history';
import type { State } from '../../protocol/state';
import type { Change } from '../session';

interface SourceNews {
  keys: Set<string>;
  /** Those of them that came or went. */
  resized: Set<string>;
}

/** The rows that a stretch of the history says have changed. */
export class ChangedRows {
  /** Entries were dropped or never recorded, so any row may have changed. */
  hasGap = false;
  private readonly sources = new Map<string, SourceNews>();
  private readonly primaries = new Map<string, Set<string>>();

  add({ items }: Pick<HistoryPage, 'items'>, after: number): void {
    for (const [index, entry] of items.entries()) {
      this.hasGap ||= entry.seq !== after + 1 + index;
      if (entry.type === 'reconcile') this.primariesOf(entry.controller).add(entry.primary);
      else if (entry.type === 'watch') this.newsOf(entry.source);
      else if (entry.type === 'event') {
        const news = this.newsOf(entry.source);
        news.keys.add(entry.key);
        if (entry.action !== 'update') news.resized.add(entry.key);
        for (const key of entry.primaries ?? []) this.primariesOf(entry.controller ?? '').add(key);
      }
    }
  }

  /** What a notice of these entries says. */
  get change(): Change {
    const [sources, controllers] = [[...this.sources.keys()], [...this.primaries.keys()]];
    return { all: false, sources, controllers, history: true };
  }

  /** Whether it accounts for a notice that the source has changed. */
  mentions(source: string): boolean {
    return this.sources.has(source);
  }

  objectsOf(source: string): string[] {
    return [...(this.sources.get(source)?.keys ?? [])];
  }

  primariesIn(state: State, name: string): string[] {
    const controller = state.controllers.find((each) => each.name === name);
    const source = controller && primarySourceOf(state, controller);
    return [...this.primariesOf(name), ...(source ? this.objectsOf(source.id) : [])];
  }

  cameOrWent(source: string): ReadonlySet<string> {
    return this.sources.get(source)?.resized ?? new Set();
  }

  /** Of the controllers that listen to a source. */
  primariesThatCameOrWent(state: State, source: string): string[] {
    return state.controllers
      .filter(({ inputs }) => inputs.some((input) => input.source === source))
      .flatMap((controller) => [...this.cameOrWent(primarySourceOf(state, controller)?.id ?? '')]);
  }

  private newsOf(source: string): SourceNews {
    const news = this.sources.get(source) ?? { keys: new Set(), resized: new Set() };
    this.sources.set(source, news);
    return news;
  }

  private primariesOf(controller: string): Set<string> {
    const keys = this.primaries.get(controller) ?? new Set();
    this.primaries.set(controller, keys);
    return keys;
  }
}
