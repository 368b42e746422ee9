import { matchesLabels, parseLabelSelector } from '../../model/selector';
import type { HistoryEntry } from '../../protocol/history';
import type { IndexEntry, Layer, ObjectSummary } from '../../protocol/objects';
import type { NodeCount, Primary, WorkflowRun } from '../../protocol/primaries';
import { type Answer, DEFAULT_LIMIT, type Page, type Query, type Route } from '../../protocol/routes';
import type { Controller, Info, Source, State } from '../../protocol/state';
import { NotKeptError, RefusedError } from '../errors';
import type { Reader } from '../session';
import { queryHistory } from './history-query';
import { type Row, type Rows, type Table, tableId } from './tables';
import { wholeId, type WholeQuery } from './whole-answers';

/** An operator at one moment, in memory. It answers as the probe would have. */
export class Snapshot implements Reader {
  /** By `tableId`. A table is here whole or not at all. */
  readonly tables = new Map<string, Rows>();
  /** The answers of routes that are not paged, by `wholeId`. */
  readonly wholeAnswers = new Map<string, unknown>();
  history?: { entries: HistoryEntry[]; lost: number };

  constructor(
    public info: Info,
    public state: State,
    private readonly whyNoBody: string,
  ) {}

  read<R extends Route>(route: R, query: Query<R>): Promise<Answer<R>> {
    return new Promise((resolve) => resolve(this.answers[route](query)));
  }

  private readonly answers: { [R in Route]: (query: Query<R>) => Answer<R> } = {
    info: () => this.info,
    state: () => this.state,
    namespaces: (query) => {
      const counts = new Map<string, number>();
      for (const { namespace = '' } of this.objects(query))
        counts.set(namespace, (counts.get(namespace) ?? 0) + 1);
      return pageOf(
        [...counts].map(([namespace, count]) => ({ namespace, count })),
        (row) => row.namespace,
        query,
      );
    },
    objects: (query) => {
      const page = pageOf(this.objects(query), (row) => `${row.key}\0${row.source}`, query);
      return { ...page, items: page.items.map(query.brief ? briefOf : summaryOf) };
    },
    object: ({ source, key, layer, brief }) => {
      const row = this.cache(source, layer).get(key);
      if (!row) return {};
      if (brief) return { summary: summaryOf(row) };
      return {
        summary: summaryOf(row),
        ...(row.body === undefined ? { omitted: this.whyNoBody } : { body: row.body }),
      };
    },
    index: (query) => {
      const { source, index, members = DEFAULT_LIMIT } = query;
      const { status } =
        this.source(source).indexes.find(({ name }) => name === index) ?? refuseUnknown('index', index);
      const byValue = status === 'notUsed' ? [] : [...this.rows({ route: 'index', source, index }).values()];
      const entries = (query.by === 'object' ? invert(byValue) : byValue).filter(
        (entry) => hasKey(entry, query) && (!query.missing || entry.missing),
      );
      const page = pageOf(entries, (entry) => entry.key, query);
      return { ...page, items: page.items.map((entry) => cutMembers(entry, members)) };
    },
    primaries: (query) => pageOf(this.primaries(query), (row) => row.key, query),
    nodes: ({ controller }) => ({ items: countNodes(this.primaries({ controller })) }),
    stacks: ({ controller, key }) => {
      if (!this.controller(controller).phases.running) return { items: [] };
      const { items } = this.whole({ route: 'stacks', query: { controller } });
      return { items: items.filter(({ primary }) => primary === (key ?? primary)) };
    },
    requests: (query) => this.whole({ route: 'requests', query }),
    memory: (query) => this.whole({ route: 'memory', query: { source: this.source(query.source).id } }),
    history: (query) => {
      if (!this.history) throw new NotKeptError();
      return queryHistory(this.history.entries, this.history.lost, this.state, query);
    },
  };

  private whole<Q extends WholeQuery>(asked: Q): Answer<Q['route']> {
    const answer = this.wholeAnswers.get(wholeId(asked));
    if (!answer) throw new NotKeptError();
    return answer as Answer<Q['route']>;
  }

  private source(id: string): Source {
    return this.state.sources.find((each) => each.id === id) ?? refuseUnknown('source', id);
  }

  private controller(name: string): Controller {
    return this.state.controllers.find((each) => each.name === name) ?? refuseUnknown('controller', name);
  }

  private rows<T extends Table>(table: T): Map<string, Row<T['route']>> {
    const rows = this.tables.get(tableId(table));
    if (!rows) throw new NotKeptError();
    return rows as Map<string, Row<T['route']>>;
  }

  private cache(source: string, layer: Layer = 'store'): Map<string, Row<'objects'>> {
    const found = this.source(source);
    const size = layer === 'store' ? found.size : found.temporarySize;
    return size === undefined
      ? new Map<string, Row<'objects'>>()
      : this.rows({ route: 'objects', source, layer });
  }

  private objects(query: Query<'objects'>): Row<'objects'>[] {
    const selected = labelFilter(query.labelSelector);
    const sources = query.source === undefined ? this.state.sources.map(({ id }) => id) : [query.source];
    return sources
      .flatMap((source) => [...this.cache(source, query.layer).values()])
      .filter((row) => hasKey(row, query) && (query.name ?? row.name) === row.name && selected(row))
      .filter(({ namespace = '' }) => (query.namespace ?? namespace) === namespace);
  }

  private primaries(query: Query<'primaries'>): Primary[] {
    const { controller, phase, deleting, node, nodeState, labelSelector } = query;
    const source = this.controller(controller).inputs.find(({ role }) => role === 'primary')?.source;
    const selected = labelSelector
      ? new Set(this.objects({ source, labelSelector }).map(({ key }) => key))
      : undefined;
    const leftSo = (run: WorkflowRun) =>
      run.nodes.some(({ name, state }) => (node ?? name) === name && (nodeState ?? state) === state);
    return [...this.rows({ route: 'primaries', controller }).values()].filter(
      (row) =>
        hasKey(row, query) &&
        (phase ?? row.phase) === row.phase &&
        (!query.failing || row.lastError) &&
        (!deleting || row.deletionTimestamp) &&
        ((node ?? nodeState) === undefined || row.runs?.some(leftSo)) &&
        (selected?.has(row.key) ?? true),
    );
  }
}

function refuseUnknown(what: string, name: string): never {
  throw new RefusedError('not-found', `There is no ${what} "${name}".`);
}

function hasKey(
  row: { key: string },
  { key = row.key, keys = key, contains = '' }: { key?: string; keys?: string; contains?: string },
): boolean {
  return (
    row.key === key &&
    `\n${keys}\n`.includes(`\n${key}\n`) &&
    row.key.toLowerCase().includes(contains.toLowerCase())
  );
}

function labelFilter(text = ''): (row: ObjectSummary) => boolean {
  const parsed = parseLabelSelector(text);
  if (!parsed.ok) throw new RefusedError('invalid-selector', parsed.error.message);
  return (row) => matchesLabels(parsed.selector, row.labels ?? {});
}

function briefOf({ source, key, namespace, name, resourceVersion }: ObjectSummary): ObjectSummary {
  return { source, key, ...(namespace && { namespace }), name, ...(resourceVersion && { resourceVersion }) };
}

function summaryOf(row: Row<'objects'>): ObjectSummary {
  const summary = { ...row };
  delete summary.body;
  return summary;
}

function pageOf<T>(
  rows: T[],
  cursorOf: (row: T) => string,
  { after, limit = DEFAULT_LIMIT }: { after?: string; limit?: number },
): Page<T> {
  const rest = rows
    .map((row) => ({ row, cursor: cursorOf(row) }))
    .filter(({ cursor }) => after === undefined || cursor > after)
    .sort((a, b) => (a.cursor < b.cursor ? -1 : 1));
  const next = limit > 0 && rest.length > limit ? { next: rest[limit - 1]!.cursor } : {};
  return { total: rows.length, items: rest.slice(0, limit).map(({ row }) => row), ...next };
}

function invert(entries: IndexEntry[]): IndexEntry[] {
  const inverted = new Map<string, IndexEntry>();
  for (const { key: value, members, missing, missingMembers } of entries.toSorted((a, b) =>
    a.key < b.key ? -1 : 1,
  )) {
    const absent = new Set(missingMembers);
    for (const key of members) {
      const entry = inverted.get(key) ?? { key, count: 0, members: [] };
      inverted.set(key, entry);
      entry.count = entry.members.push(value);
      if (absent.has(key)) entry.missing = true;
      if (missing) (entry.missingMembers ??= []).push(value);
    }
  }
  return [...inverted.values()];
}

function cutMembers({ missingMembers, ...entry }: IndexEntry, limit: number): IndexEntry {
  const members = entry.members.slice(0, limit);
  const shown = new Set(members);
  const missing = missingMembers?.filter((member) => shown.has(member));
  return { ...entry, members, ...(missing?.length ? { missingMembers: missing } : {}) };
}

function countNodes(primaries: Primary[]): NodeCount[] {
  const counts = new Map<string, NodeCount>();
  for (const { workflow, kind, nodes } of primaries.flatMap(({ runs = [] }) => runs)) {
    for (const { name: node, state } of nodes) {
      const id = JSON.stringify([workflow, kind, node]);
      const count = counts.get(id) ?? { workflow, kind, node, states: {} };
      counts.set(id, count);
      count.states[state] = (count.states[state] ?? 0) + 1;
    }
  }
  return [...counts.values()];
}
