import assert from 'node:assert/strict';
import type { Manifest } from '../../dev/api';
import type { Bench } from './subject';

export function describeHistory(bench: Bench, can: (capability: string) => boolean): void {
  let key: string;
  const eventFor = (source: string, { metadata }: Manifest) =>
    bench.entry(
      'event',
      { source, key: bench.key(metadata.name) },
      (event) => event.resourceVersion === metadata.resourceVersion,
    );

  before(async () => {
    key = bench.key('traced');
    await bench.settled('traced');
  });

  it('numbers entries without holes, and pages in both directions', async () => {
    const newest = await bench.client.read('history', { limit: 3 });
    const last = newest.items.at(-1)!.seq;
    const numbers = async (query: object) =>
      (await bench.client.read('history', query)).items.map(({ seq }) => seq);
    assert.deepEqual(
      [newest.items.map(({ seq }) => seq), newest.more, newest.lost],
      [[last - 2, last - 1, last], true, 0],
    );
    assert.deepEqual(await numbers({ after: 0, limit: 2 }), [newest.oldest, newest.oldest + 1]);
    assert.deepEqual(await numbers({ before: last - 2, limit: 2 }), [last - 4, last - 3]);
    assert.deepEqual(await numbers({ after: last - 2, before: last }), [last - 1]);
    assert.deepEqual(await numbers({ after: last + 1e6 }), []);
  });

  if (can('events')) {
    it('tells a mapped event from an unmapped and a filtered one', async () => {
      const touched = await bench.api.patch(bench.manifest('ConfigMap', 'traced'), {
        metadata: { annotations: { touched: 'yes' } },
      });
      const mapped = await bench.entry(
        'event',
        { source: bench.maps, key },
        (event) => event.resourceVersion === touched.metadata.resourceVersion && event.fate === 'mapped',
      );
      assert.deepEqual(
        [mapped.action, mapped.primaries, mapped.owners?.[0]?.name],
        ['update', [key], 'traced'],
      );
      const stray = await eventFor(bench.maps, await bench.api.apply(bench.manifest('ConfigMap', 'stray')));
      assert.deepEqual([stray.action, stray.fate], ['add', 'unmapped']);
      const relabelled = await bench.api.patch(bench.manifest('Widget', 'traced'), {
        metadata: { labels: { new: 'label' } },
      });
      const filtered = await eventFor(bench.widgets, relabelled);
      assert.equal(filtered.fate, 'filtered');
      assert.match(filtered.filter!, /generation/i);
    });
  }

  if (can('changes')) {
    it('says which fields an update changed, to a client that has been reading', async () => {
      await bench.cached(
        bench.maps,
        bench.manifest('ConfigMap', 'edited', { data: { same: '1', 'a.b': 'old' } }),
      );
      await bench.client.read('history', { limit: 1 });
      const edited = await bench.api.apply(
        bench.manifest('ConfigMap', 'edited', { data: { same: '1', 'a.b': 'new' } }),
      );
      const { changes, ...rest } = await bench.entry(
        'event',
        { key: bench.key('edited') },
        (event) => event.resourceVersion === edited.metadata.resourceVersion && event.changes,
      );
      assert.deepEqual(changes, [{ path: '/data/a.b', before: 'old', after: 'new' }]);
      const brief = await bench.client.read('history', { after: rest.seq - 1, limit: 1, brief: true });
      assert.deepEqual(brief.items, [rest]);
    });
  }

  if (can('reconciles')) {
    it('gives a reconcile its cause and its outcome', async () => {
      const { metadata } = await bench.widget('traced', { fail: 'broken' });
      const failed = await bench.entry('reconcile', { primary: key }, ({ causes }) =>
        causes.some(
          (cause) => cause.resourceVersion === metadata.resourceVersion && cause.source === bench.widgets,
        ),
      );
      assert.deepEqual(
        [failed.outcome, failed.uid, failed.controller],
        ['failed', metadata.uid, bench.controller],
      );
      const retried = await bench.entry('reconcile', { primary: key }, ({ causes }) =>
        causes.some(({ kind }) => kind === 'retry'),
      );
      assert.ok(retried.attempt! >= 1);
      await bench.widget('traced', { text: 'second' });
      await bench.entry(
        'reconcile',
        { primary: key, after: retried.seq },
        ({ outcome }) => outcome === 'succeeded',
      );
    });
  }

  if (can('lookups')) {
    it('records what a reconcile looked up, and what it found', async () => {
      await bench.entry('reconcile', { primary: key }, ({ lookups }) =>
        lookups.some((each) => each.source === bench.maps && each.foundCount === 0),
      );
      await bench.widget('traced', { text: 'third' });
      const { lookups } = await bench.entry('reconcile', { primary: key }, ({ lookups }) =>
        lookups.some((each) => each.source === bench.maps && each.foundCount),
      );
      const { tried, found, foundCount, returnedCount, type } = lookups.find(
        (each) => each.source === bench.maps && each.foundCount,
      )!;
      assert.deepEqual(
        [tried, found, foundCount, returnedCount, type.kind],
        [[key], [key], 1, 1, 'ConfigMap'],
      );
    });
  }

  if (can('writes')) {
    it('records a write, with the answer of the server', async () => {
      const { writes } = await bench.entry('reconcile', { primary: key }, ({ writes }) =>
        writes.some(({ plural }) => plural === 'configmaps'),
      );
      const write = writes.find(({ plural }) => plural === 'configmaps')!;
      assert.deepEqual(
        [write.group, write.version, write.key, write.code, write.labels, write.owners?.[0]?.kind],
        ['', 'v1', key, 201, { 'made-by': 'sample' }, 'Widget'],
      );
      assert.match(write.resourceVersion!, /^\d+$/);
    });
  }

  if (can('watches')) {
    it('records how an informer began, unless the probe came later', async () => {
      const { probe } = await bench.client.read('info', {});
      const { items } = await bench.client.read('history', { type: 'watch', source: bench.maps, after: 0 });
      const actions = items.map((entry) => entry.type === 'watch' && entry.action);
      assert.equal(actions.includes('error'), false);
      assert.ok(probe.late || actions.includes('watch'), actions.join());
      const [informer] = (await bench.source(bench.maps)).informers;
      assert.ok(informer?.lastMessageAt && (probe.late || informer.lastListAt));
    });
  }
}
