import assert from 'node:assert/strict';
import { ProbeClient } from '../../../src/live';
import { sharedCluster } from '../../../dev/cluster';
import { eventually } from '../../../dev/eventually';
import { announcementOf } from '../../../dev/java';
import { book, rack, startLibrary } from '../../bed/library';

describe("the Java probe's brief history", () => {
  it('lists ten of the keys that a lookup found, and counts them all', async () => {
    const cluster = await sharedCluster();
    const namespace = await cluster.api.namespace();
    for (let index = 0; index < 12; index++)
      await cluster.api.apply(book(namespace, `book-${index}`, { colour: 'red', rack: 'full' }));
    const operator = await startLibrary(cluster, [namespace]);
    const probe = new ProbeClient(await announcementOf(operator));
    try {
      await cluster.api.apply(rack(namespace, 'full'));
      const sizes = async (brief: boolean) => {
        const [run] = (await probe.read('history', { type: 'reconcile', limit: 1, brief })).items;
        assert.ok(run?.type === 'reconcile');
        const { tried, found, foundCount } = run.lookups.find(({ type }) => type.kind === 'ConfigMap')!;
        return [tried.length, found.length, foundCount];
      };
      await eventually(async () => assert.deepEqual(await sizes(false), [12, 12, 12]));
      assert.deepEqual(await sizes(true), [10, 10, 12]);
    } finally {
      probe.close();
      await operator.stop();
    }
  });
});
