// A frame is read over several requests, while the operator goes on. What it mixes must not look like a fault.
import assert from 'node:assert/strict';
import * as path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import type { Api, Manifest } from '../../../dev/api';
import { type Child, temporaryFolder } from '../../../dev/processes';
import { type FlightResult, startRecorder } from '../../../src/app/flights';
import { review } from '../../../src/app/review';
import { newTag } from '../../../src/launch';
import { openRecording } from '../../../src/live';
import { GO_BUILD_TIMEOUT, startGoSample } from '../../bed/go';
import { Lamps } from '../../bed/lamps';

interface Healthy {
  api: Api;
  operator: Child;
  primary(name: string, text: string): Manifest;
  secondary(name: string): Manifest;
}

const configMap = (namespace: string, name: string) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { namespace, name },
});

const operators: Record<string, (env: NodeJS.ProcessEnv) => Promise<Healthy>> = {
  async Java(env) {
    const lamps = await Lamps.prepare();
    return {
      api: lamps.cluster.api,
      operator: await lamps.start({ env }),
      primary: (name, colour) => lamps.lamp(name, colour),
      secondary: (name) => configMap(lamps.namespace, `${name}-settings`),
    };
  },
  async Go(env) {
    const { api, operator, group, namespace } = await startGoSample({ env });
    return {
      api,
      operator,
      primary: (name, text) => ({
        apiVersion: `${group}/v1`,
        kind: 'Widget',
        metadata: { namespace, name },
        spec: { text },
      }),
      secondary: (name) => configMap(namespace, name),
    };
  },
};

/** The caches grow from nothing to past the size from which a frame reads only some rows. */
async function churn({ api, primary, secondary }: Healthy): Promise<void> {
  const step = fc.tuple(
    fc.constantFrom('create', 'create', 'create', 'edit', 'lose', 'delete'),
    fc.nat(1000),
    fc.nat(400),
  );
  const names: string[] = [];
  for (const [number, [action, which, pause]] of fc
    .sample(fc.noBias(step), { seed: 1, numRuns: 200 })
    .entries()) {
    if (action === 'create' || names.length === 0) names.push(`n${number}`);
    const name = action === 'create' ? names.at(-1)! : names[which % names.length];
    if (action === 'delete') await api.delete(primary(names.splice(names.indexOf(name), 1)[0], ''));
    if (action === 'delete' || action === 'lose') await api.delete(secondary(name));
    else await api.apply(primary(name, `edition ${number}`));
    await sleep(pause);
  }
}

describe('the flight recording of a healthy operator whose objects come, change and go', function () {
  this.timeout(GO_BUILD_TIMEOUT);

  for (const [language, start] of Object.entries(operators))
    it(`has no finding in ${language}`, async () => {
      const [tag, folder] = [newTag(), temporaryFolder('flight')];
      const flights: FlightResult[] = [];
      const handovers = path.join(folder, 'handovers');
      const recorder = await startRecorder({ tag, folder, handovers, onEnd: (each) => flights.push(each) });
      const healthy = await start({ ...recorder.environment, CACHEGLASS_TAG: tag });
      try {
        await churn(healthy);
      } finally {
        await recorder.close();
        await healthy.operator.stop();
      }
      const { findings, checked } = await review(await openRecording(flights[0].files[0]));
      assert.deepEqual(findings, []);
      assert.ok(checked.primaries > 40);
    });
});
