/* eslint-disable @typescript-eslint/no-explicit-any -- Tests give only the fields that matter to them. */
import type { Reader } from '../../../../../src/live';
import { Snapshot } from '../../../../../src/live/snapshot/snapshot';
import { type Table, tableId } from '../../../../../src/live/snapshot/tables';
import { parseKey } from '../../../../../src/model/keys';
import { HistoryEntry } from '../../../../../src/protocol/history';
import { Info, State } from '../../../../../src/protocol/state';
import { Diagnoser } from '../../../../../src/rules/engine/live';

export const PRIMARY = 'shop/site';
export const PAGE = 'shop/page';
export const OWNER = { apiVersion: 'example.test/v1', kind: 'Site', name: 'site', uid: 'uid-shop/site' };
export const CONFLICT = { type: 'KubernetesClientException', message: 'already exists', code: 409 };

const siteType = { kind: 'Site', group: 'example.test', version: 'v1', plural: 'sites', namespaced: true };
const pageType = { kind: 'ConfigMap', group: '', version: 'v1', plural: 'configmaps', namespaced: true };

/**
 * A fake operator, for the timings and near misses that a real one cannot be made to show on demand. It has one
 * controller, whose Site owns a ConfigMap. The faults themselves are tested on real operators.
 */
export class FakeOperator implements Reader {
  readonly reads: string[] = [];
  readonly diagnoser = new Diagnoser(this);
  readonly snapshot = new Snapshot(
    Info.parse({
      protocol: 1,
      instance: 'first',
      name: 'fake',
      probe: { language: 'java', version: '0', startedAt: 0, late: false },
      process: { pid: 1, runtime: 'fake' },
      capabilities: ['events', 'reconciles'],
    }),
    State.parse({
      now: 1_000_000,
      framework: { name: 'josdk', version: '5.5.0' },
      client: { name: 'fabric8', statusType: 'io.fabric8.kubernetes.api.model.Status' },
      controllers: [
        {
          name: 'sites',
          type: siteType,
          running: true,
          finalizer: 'example.test/finalizer',
          phases: {},
          inputs: [
            { source: 'sites', role: 'primary' },
            { source: 'pages', role: 'secondary', mapper: { kind: 'owner' } },
          ],
        },
      ],
      sources: [
        { id: 'sites', type: siteType, indexes: [] },
        { id: 'pages', type: pageType, indexes: [{ name: 'primary', kind: 'primary', status: 'used' }] },
      ].map((source) => ({
        ...source,
        name: source.id,
        kind: 'informer',
        size: 0,
        informers: [{ running: true, synced: true, connected: true, resourceVersion: '7' }],
      })),
    }),
    'It is a fake.',
  );
  private seq = 0;

  private readonly stacks = new Map<string, any>();

  /** With `progress` it has one worker, and tells the times and the stacks of its runs. */
  constructor({ progress = false } = {}) {
    if (progress) {
      this.snapshot.info.capabilities.push('progress', 'stacks');
      this.controller.workers = { total: 1, busy: 0 };
    }
    this.snapshot.history = { entries: [], lost: 0 };
    this.table({ route: 'objects', source: 'pages', layer: 'store' });
    this.table({ route: 'index', source: 'pages', index: 'primary' });
    this.primary(PRIMARY);
  }

  get state(): State {
    return this.snapshot.state;
  }

  get controller() {
    return this.state.controllers[0];
  }

  get pages() {
    return this.state.sources[1];
  }

  read: Reader['read'] = async (route, query) => {
    this.reads.push(route);
    if (route === 'stacks') return { items: [...this.stacks.values()] };
    const answer: any = await this.snapshot.read(route, query);
    if (route !== 'history' || !('brief' in query)) return answer;
    return { ...answer, items: answer.items.map((entry: object) => ({ ...entry, changes: undefined })) };
  };

  async rules(): Promise<string[]> {
    return (await this.diagnoser.diagnose()).map(({ rule }) => rule);
  }

  wait(milliseconds: number): void {
    this.state.now += milliseconds;
  }

  primary(key: string, fields: any = {}): void {
    const rows = this.table({ route: 'primaries', controller: 'sites' });
    const { phases } = this.controller;
    const row = { controller: 'sites', key, cached: true, uid: `uid-${key}`, phase: 'idle', ...fields };
    if (rows.has(key)) phases[rows.get(key).phase]--;
    phases[row.phase] = (phases[row.phase] ?? 0) + 1;
    rows.set(key, row);
    this.stacks.delete(key);
    if (this.controller.workers) {
      const queuedAt = row.queuedAt ?? Infinity;
      this.controller.workers.busy = phases.running ?? 0;
      this.controller.oldestQueuedAt = phases.queued
        ? Math.min(this.controller.oldestQueuedAt ?? Infinity, queuedAt)
        : undefined;
    }
    this.store(key, fields.object, 'sites');
  }

  run(key: string): void {
    this.primary(key, { phase: 'running', runningSince: this.state.now });
  }

  queue(key: string): void {
    this.primary(key, { phase: 'queued', queuedAt: this.state.now });
  }

  stack(primary: string, stack: any, heldMs?: number): void {
    this.stacks.set(primary, {
      primary,
      at: this.state.now,
      heldMs,
      stacks: [{ state: 'waiting', ...stack }],
    });
  }

  store(key: string, fields: any = {}, source = 'pages'): void {
    const rows = this.table({ route: 'objects', source, layer: 'store' });
    rows.set(key, { source, key, ...parseKey(key), uid: `uid-${key}`, resourceVersion: '7', ...fields });
    this.state.sources.find(({ id }) => id === source)!.size = rows.size;
  }

  index(key: string, members: string[]): void {
    const missing = !this.table({ route: 'primaries', controller: 'sites' }).has(key);
    const rows = this.table({ route: 'index', source: 'pages', index: 'primary' });
    rows.set(key, { key, count: members.length, members, missing });
    this.pages.indexes[0].size = rows.size;
  }

  reconcile(fields: any = {}): void {
    const { primary = PRIMARY, error } = fields;
    this.log({
      type: 'reconcile',
      controller: 'sites',
      primary,
      uid: `uid-${primary}`,
      kind: 'reconcile',
      startedAt: this.state.now,
      causes: [],
      outcome: error ? 'failed' : 'succeeded',
      ...fields,
      lookups: (fields.lookups ?? []).map((lookup) => ({
        type: pageType,
        source: 'pages',
        via: 'primaryIndex',
        tried: [],
        found: [],
        foundCount: 0,
        returnedCount: 0,
        ...lookup,
      })),
      writes: (fields.writes ?? []).map((write) => ({
        ...pageType,
        verb: 'create',
        key: PAGE,
        code: 201,
        ...write,
      })),
    });
    this.primary(primary, {
      lastRunAt: this.state.now,
      ...(error && { phase: 'retrying', attempt: 1, lastError: error }),
    });
  }

  event(fields: any): void {
    this.log({
      type: 'event',
      source: 'pages',
      key: PAGE,
      action: 'add',
      fate: 'mapped',
      resourceVersion: '7',
      ...fields,
    });
  }

  watchError(fields: any): void {
    const error = { at: this.state.now, verb: 'watch', resourceVersion: '7', ...fields };
    const [informer] = this.pages.informers;
    informer.connected = false;
    informer.failing = {
      count: (informer.failing?.count ?? 0) + 1,
      since: informer.failing?.since ?? error.at,
      last: error,
    };
    this.log({ type: 'watch', source: 'pages', action: 'error', error });
  }

  relist(): void {
    delete this.pages.informers[0].failing;
    this.log({ type: 'watch', source: 'pages', action: 'list' });
  }

  /** The probe's buffer overflows, and takes one entry with it that no one has read. */
  overflow(): void {
    this.seq++;
    this.snapshot.history!.entries.length = 0;
  }

  private log(entry: object): void {
    this.snapshot.history!.entries.push(
      HistoryEntry.parse({ seq: ++this.seq, at: this.state.now, ...entry }),
    );
  }

  private table(table: Table): Map<string, any> {
    const { tables } = this.snapshot;
    if (!tables.has(tableId(table))) tables.set(tableId(table), new Map());
    return tables.get(tableId(table))!;
  }
}
