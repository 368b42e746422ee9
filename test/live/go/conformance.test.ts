import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { eventually } from '../../../dev/eventually';
import { buildGo, GO_BUILD_TIMEOUT, GO_CAPABILITIES, startGoSample } from '../../bed/go';
import { conformance, describeFaults, GROUP } from '../../conformance';
import { assertOnlyBodyIsLost } from '../../conformance/faults';
import { describeScrubbing } from '../../conformance/scrubbing';

describe('the Go probe on controller-runtime 0.25', () => {
  before(function () {
    this.timeout(GO_BUILD_TIMEOUT);
    return buildGo('operator');
  });

  const bench = conformance(() => startGoSample({ group: GROUP }), GO_CAPABILITIES);

  it('points at the reconciler and the map function, and has no workflows', async () => {
    const { controllers, framework } = await bench.client.read('state', {});
    const { code, inputs, workflows } = controllers[0]!;
    assert.deepEqual([framework?.name, workflows], ['controller-runtime', undefined]);
    assert.match(`${code?.className} ${code?.file}`, /^main\.WidgetReconciler .*sample\.go$/);
    assert.deepEqual(
      inputs.map(({ mapper, filters }) => [
        mapper?.kind,
        mapper?.code?.function,
        filters?.map(({ name }) => name),
      ]),
      [
        ['self', undefined, ['GenerationChangedPredicate']],
        ['owner', undefined, undefined],
        ['custom', 'main.widgetOfSecret', ['names a widget']],
      ],
    );
  });

  it('gives the verdict of a wrapped predicate, and the result of a map function', async () => {
    await bench.api.apply(bench.manifest('Secret', 'unnamed'));
    await bench.api.apply(bench.manifest('Secret', 'named', {}, { labels: { widget: 'wanted' } }));
    const refused = await bench.entry('event', { key: bench.key('unnamed') }, ({ controller }) => controller);
    const mapped = await bench.entry('event', { key: bench.key('named') }, ({ controller }) => controller);
    assert.deepEqual([refused.fate, refused.filter], ['filtered', 'names a widget']);
    assert.deepEqual([mapped.fate, mapped.primaries], ['mapped', [bench.key('wanted')]]);
  });

  it('shows a terminal error as a primary with no retry left', async () => {
    await bench.widget('doomed', { fail: 'for good', terminal: true });
    await bench.primary('doomed', ({ phase, nextRunAt }) =>
      assert.deepEqual([phase, nextRunAt], ['failed', undefined]),
    );
  });

  it("records a panic with its line, and leaves it to the framework's own recovery", async () => {
    await bench.widget('alarmed', { panic: true });
    await bench.primary('alarmed', ({ lastError }) => {
      assert.deepEqual([lastError?.type, lastError?.panic, lastError?.message], ['panic', true, 'asked to']);
      assert.equal(lastError?.frames?.[0]?.function, 'main.(*WidgetReconciler).Reconcile');
    });
    await eventually(() => assert.match(bench.subject.operator.output, /panic: asked to \[recovered\]/));
  });

  it('gives a returned error the line of the lookup or request that it quotes, and no other', async () => {
    const frameOf = async (name: string, spec: object) => {
      await bench.widget(name, spec);
      const { lastError } = await bench.primary(name, ({ lastError }) => assert.ok(lastError));
      await bench.widget(name);
      return lastError?.frames?.[0]?.function;
    };
    const invalid = JSON.stringify(bench.manifest('ConfigMap', 'Not Valid'));
    assert.deepEqual(
      await Promise.all([
        frameOf('needy', { needs: 'absent' }),
        frameOf('refused', { create: invalid }),
        frameOf('unrelated', { create: 'no JSON', readAs: 'stranger' }),
      ]),
      ['main.(*WidgetReconciler).sendRequests', 'main.(*WidgetReconciler).create', undefined],
    );
  });

  it('stops the operator for stacks at most once a second, and says for how long a freeze held a run', async () => {
    const { client, controller, subject } = bench;
    const read = async () =>
      (await client.read('stacks', { controller, key: bench.key('frozen') })).items[0]!;
    await bench.widget('frozen', { block: true });
    await bench.primary('frozen', ({ phase }) => assert.equal(phase, 'running'));
    const taken = new Set<number>();
    for (let round = 0; round < 20; round++) taken.add((await read()).at);
    const times = [...taken];
    assert.ok(
      times.slice(1).every((at, index) => at - times[index]! >= 1000),
      times.join(),
    );
    subject.operator.signal('SIGSTOP');
    await sleep(2000);
    subject.operator.signal('SIGCONT');
    assert.ok((await read()).heldMs! >= 1900);
    await bench.settled('frozen');
  });

  it('shows a status that was sent to the wrong endpoint as not stored', async () => {
    await bench.widget('misdirected', { phase: 'Ready' });
    const { writes } = await bench.entry('reconcile', { primary: bench.key('misdirected') }, () => true);
    assert.deepEqual(writes[0]?.fields, [{ path: '/status/phase', sent: 'Ready' }]);
  });

  describe('scrubbing', () => describeScrubbing(bench));

  describe('faults', () => {
    it('is not put out by a serializer that panics', () => assertOnlyBodyIsLost(bench, 'explosive'));

    it('ends the record of a run whose error panics when it is unwrapped', async () => {
      await bench.widget('awkward', { hostileError: true });
      await bench.primary('awkward', ({ phase, lastError }) =>
        assert.deepEqual([phase, lastError?.message], ['retrying', 'an awkward error']),
      );
      assert.doesNotMatch(bench.subject.operator.output, /planted-in-error/);
      await bench.settled('awkward');
    });

    describeFaults(bench);
  });
});
