import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { eventually } from '../../../dev/eventually';
import { JOSDK_5 } from '../../../dev/java';

import { allItems } from '../../../src/live';
import { Bench, type Subject } from '../../conformance';
import { liveHeap, smallHeap, startSample, startUnobserved } from '../../conformance/jvm';

const HEAP_MIB = 64;
const FAILING = 500;

describe('the Java probe when every kind of its data is past its share', () => {
  const [bench, twin] = [new Bench(), new Bench()];
  const jvmArgs = [...smallHeap(HEAP_MIB), '-Dorg.slf4j.simpleLogger.defaultLogLevel=off'];
  const noise = (seed: string, bytes: number) =>
    createHash('shake256', { outputLength: bytes }).update(seed).digest('base64');

  async function inBoth(count: number, make: (each: Bench, index: number) => Promise<unknown>) {
    for (let index = 0; index < count; index += 10)
      await Promise.all(
        [bench, twin].flatMap((each) => Array.from({ length: 10 }, (_, step) => make(each, index + step))),
      );
  }

  before(async () => {
    twin.subject = (await startUnobserved(JOSDK_5, { jvmArgs })) as Subject;
    await bench.open(await startSample(JOSDK_5, { jvmArgs }));
  });
  after(async () => {
    bench.client?.close();
    await Promise.all([bench, twin].map(({ subject }) => subject?.operator.stop()));
  });

  it('answers for a body that is made to slow its search', async () => {
    const units = ['-----BEGIN A-----', 'password=', 'name=', '://a:', '\\', 'Secret(data={', 'token":"\\'];
    for (const unit of units) {
      const data = { text: unit.repeat(400_000 / unit.length) };
      await bench.cached(bench.maps, bench.manifest('ConfigMap', 'awkward', { data }));
      const { omitted } = await bench.client.read('object', {
        source: bench.maps,
        key: bench.key('awkward'),
      });
      assert.equal(omitted, undefined);
    }
    await bench.api.delete(bench.manifest('ConfigMap', 'awkward'));
  });

  it("drops its own data, says so, and stays within the bound of a twin's heap", async () => {
    await inBoth(200, (each, index) =>
      each.api.apply(
        each.manifest('Secret', `key-${index}`, { data: { key: btoa(noise(`${index}`, 6000)) } }),
      ),
    );
    await inBoth(FAILING, (each, index) =>
      each.widget(`broken-${index}`, { fail: 'out of order. '.repeat(100) }),
    );
    await eventually(async () => {
      await bench.client.read('history', { limit: 5000 });
      const [{ phases, unavailable }] = (await bench.client.read('state', {})).controllers;
      assert.equal(phases.failed, FAILING);
      assert.match(JSON.stringify(unavailable), /to stay within its memory/);
    }, 120_000);
    const failing = await allItems(bench.client, 'primaries', {
      controller: bench.controller,
      failing: true,
    });
    assert.equal(failing.length, FAILING);
    assert.ok(failing.some(({ lastError }) => JSON.stringify(lastError ?? '').includes('out of order')));
    assert.ok((await bench.client.read('history', { limit: 0 })).oldest > 1);

    const { limitBytes, heldBytes } = (await bench.client.read('info', {})).probe.memory!;
    assert.ok(
      heldBytes > limitBytes * 0.8 && heldBytes <= limitBytes,
      `It holds ${heldBytes} of ${limitBytes}`,
    );
    await eventually(async () => {
      const more = (await liveHeap(bench.subject.operator)) - (await liveHeap(twin.subject.operator));

      assert.ok(more <= limitBytes, `It has ${more} bytes more than its twin`);
    });
  });
});
