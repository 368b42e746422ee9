import assert from 'node:assert/strict';
import { describeScrubbing } from './scrubbing';
import type { CodeRef } from '../../src/protocol/common';
import { eventually } from '../../dev/eventually';
import { JOSDK_5 } from '../../dev/java';
import { type Bench, conformance, describeFaults } from '.';
import { startSample } from './jvm';

export function describeJavaProbe(josdk: string): void {
  describe(`the Java probe on JOSDK ${josdk}`, () => {
    const bench = conformance(() => startSample(josdk));
    describe('what only JOSDK has', () => describeJosdk(bench, josdk));
    describe('scrubbing', () => describeScrubbing(bench));
    describe('faults', () => describeFaults(bench));
  });
}

function describeJosdk(bench: Bench, josdk: string) {
  it('names the libraries, and the class that a Status becomes', async () => {
    const { framework, client, leadership, server } = await bench.client.read('state', {});
    assert.deepEqual([framework, leadership], [{ name: 'josdk', version: josdk }, undefined]);
    assert.equal(client?.statusType, 'io.fabric8.kubernetes.api.model.Status');
    assert.equal(client.modules?.['kubernetes-model-core'], client.version);
    assert.match(server!, /^https:\/\/127\.0\.0\.1:\d+$/);
  });

  it('describes the built-in mappers, the filters and the retries', async () => {
    const [controller] = (await bench.client.read('state', {})).controllers;
    const input = (name: string) => controller!.inputs.find(({ source }) => source === `widgets/${name}`);
    const owner =
      josdk === JOSDK_5 ? { ownerKind: 'Widget', ownerApiVersion: 'conformance.cacheglass.test/v1' } : {};
    assert.deepEqual(input('maps')?.mapper, { kind: 'owner', clusterScoped: false, ...owner });
    assert.deepEqual(input('account')?.mapper, {
      kind: 'annotation',
      nameKey: 'io.javaoperatorsdk/primary-name',
      namespaceKey: 'io.javaoperatorsdk/primary-namespace',
    });
    assert.deepEqual(input('maps')?.filters, [
      { name: 'generic', code: { className: 'sample.WidgetReconciler' } },
    ]);
    assert.deepEqual(input('Widget')?.filters, [{ name: 'generation' }]);
    assert.deepEqual(
      [controller?.maxAttempts, controller?.maxIntervalMs, controller?.finalizer],
      [2, 36_000_000, 'widgets.conformance.cacheglass.test/finalizer'],
    );
  });

  it('tells an index that is not used from one that is empty', async () => {
    const { indexes, labelSelector } = await bench.source(bench.secrets);
    assert.deepEqual(
      [indexes[0], labelSelector],
      [{ name: 'primary-to-secondary', kind: 'primary', status: 'notUsed' }, '!unwatched'],
    );
    await bench.entry('reconcile', {}, ({ lookups }) =>
      lookups.some(
        ({ via, tried, foundCount }) => via === 'reverseMapper' && tried.length === 1 && !foundCount,
      ),
    );
  });

  it('shows a polled resource under its primary, without its password', async () => {
    const source = 'widgets/licences';
    const { kind, polling, size, type } = await bench.source(source);
    assert.deepEqual(
      [kind, polling, size, type.kind, type.group],
      ['polling', { periodMs: 60_000, healthy: true }, 1, 'Licence', undefined],
    );
    const [licence] = (await bench.client.read('objects', { source })).items;
    assert.equal(licence?.primary, bench.key('licensed'));
    const { body } = await bench.client.read('object', { source, key: licence.key });
    assert.deepEqual(body, { holder: 'sample', password: '<redacted>' });
  });

  it("shows an event whose filter threw as failed, with the operator's frame from far down the stack", async () => {
    await bench.api.apply(bench.manifest('ConfigMap', 'explosive', {}, { labels: { explosive: 'yes' } }));
    const { fate, error } = await bench.entry('event', { key: bench.key('explosive') }, () => true);
    const { frames } = error!.causes!.at(-1)!;
    const own = frames!.findIndex(({ className }) => className!.startsWith('sample.'));
    assert.deepEqual([fate, own, frames![own]!.function], ['failed', 8, 'isNotMuted']);
  });

  it('names the line or the dependent that made an informer', async () => {
    const made = async (id: string) => (await bench.source(id)).startedBy?.code;
    const { file, function: method, line } = (await made(bench.maps))!;
    assert.deepEqual([file, method, line! > 0], ['WidgetReconciler.java', 'prepareEventSources', true]);
    assert.deepEqual(await made('widgets/account'), { className: 'sample.Dependents$Account' });
  });

  it('says that a primary asked to be run again', async () => {
    await bench.widget('polling', { reschedule: true });
    await bench.primary('polling', ({ rescheduled, nextRunAt }) => assert.ok(rescheduled && nextRunAt));
  });

  it("gives the stack of a node, and of a lock's holder", async () => {
    const stacks = async (name: string) =>
      (await bench.client.read('stacks', { controller: bench.controller, key: bench.key(name) })).items[0]
        ?.stacks;
    const passes = (frames: CodeRef[] | undefined, method: string) =>
      frames?.some((frame) => frame.function === method);
    try {
      await bench.widget('in-node', { blockNode: true });
      await bench.widget('holder', { block: true, lock: true });
      await eventually(async () =>
        assert.ok(
          passes((await stacks('holder'))?.[0]?.frames, 'waitWhile') &&
            (await stacks('holder'))?.length === 1,
        ),
      );
      await bench.widget('locked-out', { lock: true });
      await eventually(async () => {
        const [own, node] = (await stacks('in-node')) ?? [];
        assert.deepEqual(
          [own?.node, own?.state, node?.node, passes(node?.frames, 'desired')],
          [undefined, 'waiting', 'config', true],
        );
        const [blocked] = (await stacks('locked-out')) ?? [];
        assert.deepEqual(
          [blocked?.state, blocked?.frames[0]?.function, passes(blocked?.heldBy, 'waitWhile')],
          ['blocked', 'block', true],
        );
      });
    } finally {
      await Promise.all(['in-node', 'holder'].map((name) => bench.widget(name)));
    }
    // A monitor is not fair, so a later run could take the lock ahead of one that still waits for it.
    for (const name of ['in-node', 'holder', 'locked-out'])
      await bench.primary(name, ({ phase }) => assert.equal(phase, 'idle'));
  });

  it('shows a run that outlives its primary, until it ends', async () => {
    const { controller } = bench;
    const key = bench.key('outliver');
    const stackOf = async (key: string) =>
      (await bench.client.read('stacks', { controller, key })).items[0]?.stacks[0];
    const running = async () =>
      (await bench.client.read('primaries', { controller, phase: 'running' })).items.map(({ key }) => key);
    try {
      await bench.widget('keeper', { block: true, lock: true });
      await eventually(async () =>
        assert.ok((await stackOf(bench.key('keeper')))?.frames.some((each) => each.function === 'waitWhile')),
      );
      await bench.widget('outliver', { lock: true });
      await eventually(async () => assert.equal((await stackOf(key))?.state, 'blocked'));
      const { runningSince } = await bench.primary('outliver', () => {});
      await bench.forceDelete('outliver');
      await bench.entry('event', { source: bench.widgets, key }, ({ action }) => action === 'delete');
      const left = await bench.primary('outliver', () => {});
      assert.deepEqual([left.cached, left.phase, left.runningSince], [false, 'running', runningSince]);
      assert.equal((await stackOf(key))?.state, 'blocked');
      await eventually(async () => {
        assert.deepEqual(await running(), [bench.key('keeper'), key]);
        const { phases } = (await bench.client.read('state', {})).controllers[0]!;
        const total = Object.values(phases).reduce((sum, count) => sum + count);
        assert.deepEqual([phases.running, total], [2, (await bench.source(bench.widgets)).size]);
      });
    } finally {
      await bench.widget('keeper');
    }
    await eventually(async () => assert.deepEqual([await running(), await stackOf(key)], [[], undefined]));
  });

  if (josdk === JOSDK_5) {
    it("gives a condition's detail, masked", async () => {
      await bench.settled('detailed');
      await bench.widget('detailed', { noAccount: true, holdDelete: true });
      await bench.primary('detailed', ({ runs }) =>
        assert.deepEqual(runs?.[0]?.nodes.find(({ name }) => name === 'account')?.details, {
          delete: 'the account is in use, password=<redacted>',
        }),
      );
    });
  }

  it('names the filter that refused an event', async () => {
    await bench.api.apply(bench.manifest('ConfigMap', 'muted', {}, { labels: { muted: 'yes' } }));
    const { fate, filter } = await bench.entry('event', { key: bench.key('muted') }, () => true);
    assert.deepEqual([fate, filter], ['filtered', 'generic']);
  });

  it("marks the event that echoes the operator's own write, and the node that wrote", async () => {
    await bench.settled('echo');
    await bench.widget('echo', { text: 'again' });
    const isUpdate = ({ plural, code }: { plural: string; code?: number }) =>
      plural === 'configmaps' && code === 200;
    const { writes } = await bench.entry('reconcile', { primary: bench.key('echo') }, ({ writes }) =>
      writes.some(isUpdate),
    );
    const { node, resourceVersion } = writes.find(isUpdate)!;
    const { fate } = await bench.entry(
      'event',
      { source: bench.maps },
      (event) => event.resourceVersion === resourceVersion,
    );
    assert.deepEqual([node, fate], ['config', 'ownWrite']);
  });
}
