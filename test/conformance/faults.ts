import assert from 'node:assert/strict';
import * as path from 'node:path';
import { attach, localTarget, record } from '../../src/live';
import { eventually } from '../../dev/eventually';
import { temporaryFolder } from '../../dev/processes';
import { Sidebar } from '../bed/sidebar';
import type { Bench } from './subject';

/** Objects that the probe cannot read. These tests must come last, because they make it lose facts. */
export function describeFaults(bench: Bench): void {
  it('gives the summary of an object that cannot be serialised, and the reason', () =>
    assertOnlyBodyIsLost(bench, 'unserialisable'));

  it('counts a hook that throws, and the operator reconciles on', async () => {
    const lost = async () => (await bench.client.read('history', { limit: 0 })).lost;
    const [lostBefore, { sources }] = [await lost(), await bench.client.read('state', {})];
    await bench.reconciles('hostile');
    await bench.reconciles('hostile', 'second');
    assert.ok((await lost()) > lostBefore);
    await bench.settled('after-the-hostile');
    await bench.primary('hostile', ({ cached, phase }) => assert.deepEqual([cached, phase], [true, 'idle']));
    assert.equal((await bench.client.read('state', {})).sources.length, sources.length);
    assert.doesNotMatch(bench.subject.operator.output, /planted-in-hook/);
  });

  it('keeps the sidebar live and equal to the store while such objects change', async () => {
    const { namespace, announcement } = bench.subject;
    const sidebar = new Sidebar(await attach(localTarget(announcement)));
    const isEqual = async () => {
      const stored = await bench.api.list(bench.manifest('Widget', '').apiVersion, 'Widget', namespace);
      const rows = await sidebar.rows(bench.controller, 'Caches', 'Widget', 'Objects', namespace);
      assert.deepEqual(
        rows.map(({ label, description }) => [label, label === 'hostile' || description]),
        stored.map(({ metadata: { name, resourceVersion } }) => [
          name,
          name === 'hostile' || `version ${resourceVersion}`,
        ]),
      );
    };
    try {
      await eventually(isEqual);
      await bench.reconciles('hostile', 'third');
      await bench.reconciles('unserialisable', 'third', { unserialisable: true });
      await eventually(isEqual);
      assert.match(await sidebar.heading(), /^live\n/);
    } finally {
      sidebar.session.close();
    }
  });

  it('lets the object that throws hide no other from a list, a filter or a recording', async () => {
    const { controller, widgets: source } = bench;
    const stored = await bench.api.list(
      bench.manifest('Widget', '').apiVersion,
      'Widget',
      bench.subject.namespace,
    );
    assert.deepEqual(await bench.names({ source }), stored.map(({ metadata }) => metadata.name).sort());
    assert.equal((await bench.source(source)).size, stored.length);
    assert.equal(
      (await bench.client.read('object', { source, key: bench.key('hostile') })).summary?.name,
      'hostile',
    );

    await bench.widget('marked', {}, { labels: { marked: 'yes' } });
    await bench.primary('marked', ({ cached }) => assert.ok(cached));
    assert.deepEqual(await bench.names({ source, labelSelector: 'marked' }), ['marked']);
    assert.equal((await bench.client.read('primaries', { controller, labelSelector: 'marked' })).total, 1);
    await bench.client.read('primaries', { controller, deleting: true });

    const session = await attach(localTarget(bench.subject.announcement));
    const file = path.join(temporaryFolder(), 'faults.cacheglass');
    const { frames } = await record(session, file, { bodies: true }).finally(() => session.close());
    assert.equal(frames, 1);
  });
}

/** Makes and updates a Widget whose spec has this flag. Its body and its changes are all that may be missing. */
export async function assertOnlyBodyIsLost(bench: Bench, flag: string): Promise<void> {
  const [source, key] = [bench.widgets, bench.key(flag)];
  await bench.settled(flag, { [flag]: true });
  await bench.reconciles(flag, 'second', { [flag]: true });
  const { summary, body, omitted } = await bench.client.read('object', { source, key });
  assert.deepEqual([summary?.name, body], [flag, undefined]);
  assert.match(omitted!, /serializer failed on this object: \S+Exception$|cannot be written as JSON\.$/);
  assert.doesNotMatch(omitted!, /planted/);
  const { items } = await bench.client.read('history', { source, key });
  assert.ok(items.some((entry) => entry.type === 'event' && entry.action === 'update'));
  await eventually(async () =>
    assert.equal((await bench.source(source)).size, (await bench.names({ source })).length),
  );
}
