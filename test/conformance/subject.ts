import assert from 'node:assert/strict';
import { allItems, ProbeClient } from '../../src/live';
import type { HistoryEntry } from '../../src/protocol/history';
import type { Primary } from '../../src/protocol/primaries';
import type { Announcement, Query } from '../../src/protocol/routes';
import type { Source } from '../../src/protocol/state';
import type { Api, Manifest } from '../../dev/api';
import { eventually } from '../../dev/eventually';
import type { Child } from '../../dev/processes';

export const GROUP = 'conformance.cacheglass.test';

/**
 * A started operator with a probe. In its namespace, and in no other, it must:
 * - reconcile the kind `Widget` (see `defineWidget`), filtering updates by generation;
 * - keep for each a ConfigMap of the same name, which it owns, looks up in its cache and labels
 *   `made-by=sample`, with `spec.text` as `data.text`;
 * - fail the reconcile with the message `spec.fail`, and retry;
 * - stay in the reconcile, in a function named `block`, while the cached Widget has `spec.block`;
 * - fail that run when the Widget leaves the cache, if it had `spec.failWhenGone`;
 * - cache every ConfigMap, with an index whose name ends in `by-team`, on the label `team`;
 * - cache Secrets, with an index whose name ends in `by-password`, on the plain value of `password`.
 * For `describeRequests`, it must do what that says. For `describeProgress`, it needs 2 to 20 workers.
 * For `describeFaults`, the probe must be unable to serialise a Widget with `spec.unserialisable`, and to read the
 * metadata of the Widget `hostile`.
 * A probe with the capability `workflows` also needs the workflow of test/fixtures/probe.
 */
export interface Subject {
  api: Api;
  namespace: string;
  operator: Child;
  announcement: Announcement;
}

export function defineWidget(api: Api): Promise<void> {
  return api.defineKind(GROUP, 'Widget');
}

/** A subject, with the steps that the tests share. */
export class Bench {
  subject!: Subject;
  client!: ProbeClient;
  controller!: string;
  /** Source ids. */
  widgets!: string;
  maps!: string;
  secrets!: string;
  capabilities!: string[];

  async open(subject: Subject): Promise<void> {
    this.subject = subject;
    this.client = new ProbeClient(subject.announcement);
    this.capabilities = (await this.client.read('info', {})).capabilities;
    await eventually(async () => {
      const { controllers, sources } = await this.client.read('state', {});
      const controller = controllers.find(({ type }) => type?.kind === 'Widget');
      assert.ok(controller?.running, subject.operator.output.slice(-3000));
      const idOf = (kind: string) => {
        const source = sources.find(({ type }) => type.kind === kind);
        assert.ok(source?.informers[0]?.synced, `No synced source of ${kind}`);
        return source.id;
      };
      this.controller = controller.name;
      [this.widgets, this.maps, this.secrets] = [idOf('Widget'), idOf('ConfigMap'), idOf('Secret')];
    });
  }

  get api(): Api {
    return this.subject.api;
  }

  key(name: string): string {
    return `${this.subject.namespace}/${name}`;
  }

  manifest(kind: string, name: string, fields: object = {}, metadata: object = {}): Manifest {
    const apiVersion = kind === 'Widget' ? `${GROUP}/v1` : 'v1';
    return {
      apiVersion,
      kind,
      metadata: { name, namespace: this.subject.namespace, ...metadata },
      ...fields,
    };
  }

  widget(name: string, spec: object = {}, metadata: object = {}): Promise<Manifest> {
    return this.api.apply(this.manifest('Widget', name, { spec: { text: 'first', ...spec } }, metadata));
  }

  /** Deletes a Widget without waiting for its cleanup. */
  async forceDelete(name: string): Promise<void> {
    const widget = this.manifest('Widget', name);
    await this.api.delete(widget);
    if (await this.api.get(widget)) await this.api.patch(widget, { metadata: { finalizers: null } });
  }

  /** Applies an object, and waits until the cache has that version of it. */
  async cached(source: string, manifest: Manifest): Promise<Manifest> {
    const applied = await this.api.apply(manifest);
    await eventually(async () => {
      const { summary } = await this.client.read('object', { source, key: this.key(manifest.metadata.name) });
      assert.equal(summary?.resourceVersion, applied.metadata.resourceVersion);
    });
    return applied;
  }

  /** Waits until the primary passes the check. */
  primary(name: string, check: (primary: Primary) => void): Promise<Primary> {
    return eventually(async () => {
      const { items } = await this.client.read('primaries', {
        controller: this.controller,
        key: this.key(name),
      });
      assert.ok(items[0], `${name} is not a primary`);
      check(items[0]);
      return items[0];
    });
  }

  /** Writes a Widget and waits for its ConfigMap. Only the API server is asked, so it works when the probe does not. */
  async reconciles(name: string, text = 'first', spec: object = {}): Promise<void> {
    await this.widget(name, { ...spec, text });
    await eventually(
      async () => assert.equal((await this.api.get(this.manifest('ConfigMap', name)))?.data.text, text),
      // After an outage, client-go waits for up to a minute before it tries again.
      90_000,
    );
  }

  /** Creates a Widget, and waits until its ConfigMap is cached and it is idle. */
  async settled(name: string, spec: object = {}): Promise<Manifest> {
    const widget = await this.widget(name, spec);
    await eventually(async () =>
      assert.ok((await this.client.read('object', { source: this.maps, key: this.key(name) })).summary),
    );
    await this.primary(name, ({ phase, lastRunAt }) => assert.ok(phase === 'idle' && lastRunAt));
    return widget;
  }

  async source(id: string): Promise<Source> {
    return (await this.client.read('state', {})).sources.find((source) => source.id === id)!;
  }

  async names(query: Query<'objects'>): Promise<string[]> {
    return (await allItems(this.client, 'objects', { source: this.maps, ...query })).map(({ name }) => name);
  }

  /** Waits for the first history entry of a type that passes the test. */
  entry<T extends HistoryEntry['type']>(
    type: T,
    query: Query<'history'>,
    test: (entry: Extract<HistoryEntry, { type: T }>) => unknown,
  ): Promise<Extract<HistoryEntry, { type: T }>> {
    return eventually(async () => {
      const { items } = await this.client.read('history', {
        ...query,
        type,
        limit: 5000,
      } as Query<'history'>);
      const found = (items as Extract<HistoryEntry, { type: T }>[]).find(test);
      assert.ok(found, `No such entry among ${JSON.stringify(items.slice(-8))}`);
      return found;
    });
  }
}
