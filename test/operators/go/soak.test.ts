import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { sharedCluster } from '../../../dev/cluster';
import { buildGo, GO_BUILD_TIMEOUT, startGoSample } from '../../bed/go';
import { fakeAutoscaler } from '../../bed/rivals';
import { Doctor } from './support';

const MINUTES = Number(process.env.CACHEGLASS_SOAK_MINUTES ?? 3);
const WIDGETS = 5;

describe('a healthy Go operator', () => {
  it(`raises nothing in ${MINUTES} minutes of edits, slow reconciles, polling and autoscaling`, async function () {
    this.timeout(GO_BUILD_TIMEOUT + MINUTES * 60_000);
    const sample = await startGoSample({
      program: await buildGo('operator/writes'),
      args: ['-scenario=healthy'],
    });
    const { api, group, namespace } = sample;
    const doctor = new Doctor(sample.announcement, (await sharedCluster()).kubeconfig);
    const metadataOf = (step: number) => ({ name: `widget-${step % WIDGETS}`, namespace });
    const counts = { looks: 0, reconciles: 0, scalings: 0, longestMs: 0 };
    try {
      for (let step = 0; step < WIDGETS; step++) fakeAutoscaler(sample, metadataOf(step), 2500);
      for (let after = 0, end = Date.now() + MINUTES * 60_000; Date.now() < end; counts.looks++) {
        const [metadata, spec] = [metadataOf(counts.looks), { text: `${counts.looks}` }];
        await api.apply({ apiVersion: `${group}/v1`, kind: 'Widget', metadata, spec });
        assert.deepEqual(await doctor.findings(), []);
        const { items } = await doctor.client.read('history', { after, limit: 1000, brief: true });
        for (const entry of items) {
          after = entry.seq;
          if (entry.type === 'event' && entry.manager === 'autoscaler') counts.scalings++;
          if (entry.type !== 'reconcile') continue;
          counts.reconciles++;
          counts.longestMs = Math.max(counts.longestMs, entry.at - entry.startedAt);
        }
        await sleep(1000);
      }
      console.log(`    ${JSON.stringify(counts)}`);
      assert.ok(counts.reconciles > counts.looks && counts.scalings > WIDGETS && counts.longestMs >= 8000);
    } finally {
      doctor.close();
      await sample.operator.stop();
    }
  });
});
