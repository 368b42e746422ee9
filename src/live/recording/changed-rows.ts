import { primarySourceOf } from '../../model/operator/topology';
import type { HistoryPage } from '../../protocol/history';
import type { State } from '../../protocol/state';
import type { Table } from '../snapshot/tables';

interface SourceNews {
  keys: Set<string>;
  /** An object came or went. */
  resized: boolean;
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
        news.resized ||= entry.action !== 'update';
        for (const key of entry.primaries ?? []) this.primariesOf(entry.controller ?? '').add(key);
      }
    }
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

  /** An event does not say under which values its object is filed, so this is all or nothing. */
  touchesIndex(state: State, { source, index }: Table & { route: 'index' }): boolean {
    const { kind } =
      state.sources.find(({ id }) => id === source)?.indexes.find(({ name }) => name === index) ?? {};
    const news = this.sources.get(source);
    if (kind === 'builtin') return !!news?.resized;
    // A primary that comes or goes changes which entries are `missing`.
    const primaryCameOrWent = state.controllers.some(
      (controller) =>
        controller.inputs.some((input) => input.source === source) &&
        this.sources.get(primarySourceOf(state, controller)?.id ?? '')?.resized,
    );
    return !!news?.keys.size || (kind !== 'custom' && primaryCameOrWent);
  }

  private newsOf(source: string): SourceNews {
    const news = this.sources.get(source) ?? { keys: new Set(), resized: false };
    this.sources.set(source, news);
    return news;
  }

  private primariesOf(controller: string): Set<string> {
    const keys = this.primaries.get(controller) ?? new Set();
    this.primaries.set(controller, keys);
    return keys;
  }
}
