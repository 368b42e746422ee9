import assert from 'node:assert/strict';
import { eventually } from '../../../dev/eventually';
import { buildGo, GO_BUILD_TIMEOUT, launchGoSample, startGoSample } from '../../bed/go';
import { Bench, GROUP } from '../../conformance';

const callbacks = ['mapper', 'plain-predicate', 'named-predicate'];

describe("a panic in a Go operator's own mapper or predicate", () => {
  before(function () {
    this.timeout(GO_BUILD_TIMEOUT);
    return buildGo('operator');
  });

  /** How the process ends: its exit code, what Kubernetes and Go print, and the frames that are not the probe's. */
  async function ending(name: string, CACHEGLASS_ENABLE: string) {
    const { api, namespace, operator } = await launchGoSample({
      args: ['-scenario=panics'],
      env: { CACHEGLASS_ENABLE },
    });
    try {
      await eventually(() => assert.match(operator.output, /Starting workers.*callbacks/));
      assert.equal(operator.output.includes('[cacheglass] listening'), CACHEGLASS_ENABLE === '1');
      await api.apply({ apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name, namespace } });
      const exit = await operator.exited;
      const [, said, trace] = await eventually(() => {
        const found = /^(panic: .*)\n([^]*)\ncreated by /m.exec(operator.output);
        assert.ok(found, operator.output.slice(-3000));
        return found;
      });
      return {
        exit,
        said,
        observed: operator.output.match(/Observed a panic.*?was asked to/g),
        frames: trace!.match(/^(main\.|sigs\.k8s\.io\/|k8s\.io\/client-go\/)\S*(?=\([^(]*$)/gm),
      };
    } finally {
      await operator.stop();
    }
  }

  for (const name of callbacks) {
    it(`ends the process from the ${name} just as it does without the probe`, async () => {
      const without = await ending(name, '');
      assert.deepEqual(without.exit, [2, null]);
      assert.match(without.said!, new RegExp(`^panic: the ${name} was asked to`));
      assert.ok(without.observed && without.frames?.includes('main.panicOn'), JSON.stringify(without));
      assert.deepEqual(await ending(name, '1'), without);
    });
  }

  it('is recorded with its line where the operator survives it, and the next event is not confused with it', async () => {
    const bench = new Bench();
    try {
      await bench.open(await startGoSample({ group: GROUP, args: ['-scenario=survived-panics'] }));
      await eventually(() => assert.match(bench.subject.operator.output, /Starting workers.*callbacks/));
      const eventOn = async (name: string) => {
        await bench.api.apply(bench.manifest('ServiceAccount', name));
        return bench.entry('event', { controller: 'callbacks', key: bench.key(name) }, () => true);
      };
      for (const name of callbacks) {
        const { fate, error } = await eventOn(name);
        assert.deepEqual(
          [fate, error?.type, error?.frames?.[0]?.function],
          ['failed', 'panic', 'main.panicOn'],
        );
      }
      const { fate, primaries } = await eventOn('harmless');
      assert.deepEqual([fate, primaries], ['mapped', [bench.key('harmless')]]);
      await bench.settled('afterwards');
      assert.equal((await bench.client.read('history', { limit: 0 })).lost, 0);
    } finally {
      bench.client?.close();
      await bench.subject?.operator.stop();
    }
  });
});
