import assert from 'node:assert/strict';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { ClusterAccess } from '../../../../../src/cluster';
import { WithholdingReader } from '../../../../../src/live';
import { wholeId } from '../../../../../src/live/snapshot/whole-answers';
import { knownSignatures } from '../../../../../src/rules';
import { Diagnoser } from '../../../../../src/rules/engine/live';
import { FakeOperator, OWNER, PAGE, PRIMARY } from './fake-operator';

const LINE = { className: 'shop.Sites', function: 'reconcile', file: 'Sites.java', line: 9 };

describe('live rules on permissions and caches', () => {
  let operator: FakeOperator;
  beforeEach(() => (operator = new FakeOperator()));

  /** Gives what needs time, or runs in the background, the time. */
  async function findings(milliseconds = 5000) {
    for (const wait of [milliseconds, 0]) {
      await operator.diagnoser.diagnose();
      await nextTurn();
      operator.wait(wait);
    }
    await operator.diagnoser.diagnose();
    await nextTurn();
    return operator.diagnoser.diagnose();
  }
  const causes = async () =>
    (await findings()).map(({ rule, causedBy }) => [rule, causedBy ?? []].flat().join(' by '));

  describe('missing-permission', () => {
    const REFUSAL = {
      type: 'KubernetesClientException',
      code: 403,
      message:
        'configmaps is forbidden: User "op" cannot create resource "configmaps" in API group "" in the namespace "shop"',
    };

    function refuse(request: object = {}, forbidden: object = {}): void {
      const { now } = operator.state;
      operator.snapshot.info.capabilities.push('requests');
      const particulars = { count: 1, since: now, user: 'op', byRole: true, ...forbidden };
      const item = {
        verb: 'create',
        group: '',
        plural: 'configmaps',
        namespace: 'shop',
        count: 1,
        lastAt: now,
      };
      const items = [{ ...item, forbidden: particulars, ...request }];
      operator.snapshot.wholeAnswers.set(wholeId({ route: 'requests', query: {} }), { items });
    }
    function keepFailing(error: object, writes = [{ code: 403, caller: LINE }]): void {
      for (let count = 0; count < 4; count++) {
        operator.wait(3000);
        operator.reconcile({ writes, error });
      }
    }

    it('explains a failing reconcile, with or without free text', async () => {
      refuse();
      keepFailing(REFUSAL);
      assert.deepEqual(await causes(), ['missing-permission', 'reconcile-failing by missing-permission']);
      const withheld = await new Diagnoser(new WithholdingReader(operator, knownSignatures)).diagnose();
      assert.deepEqual(
        withheld.map(({ causedBy }) => causedBy),
        [undefined, 'missing-permission'],
      );
      assert.match(
        withheld[0].message,
        /^op may not create configmaps in shop .*Sites\.java:9.*verbs: \["create"\]/,
      );
    });

    it('names a caught refusal, which does not explain another error', async () => {
      refuse();
      keepFailing({ type: 'NullPointerException' });
      assert.deepEqual(await causes(), ['missing-permission', 'reconcile-failing']);
    });

    it('names one outside any reconcile, and one of a client that is not counted', async () => {
      keepFailing(REFUSAL, []);
      assert.deepEqual(await causes(), ['missing-permission', 'reconcile-failing by missing-permission']);
      operator.reconcile();
      refuse({ plural: 'events' });
      assert.match((await findings())[0].message, /may not create events/);
    });

    it("leaves alone admission, a webhook's own 403, and a request that has since been allowed", async () => {
      refuse({}, { byRole: false });
      keepFailing({ ...REFUSAL, message: `denied: ${REFUSAL.message.replace('create', 'get')}` });
      assert.deepEqual(await causes(), ['reconcile-failing']);
      keepFailing(REFUSAL);
      refuse({ forbidden: undefined });
      assert.deepEqual(await causes(), ['reconcile-failing']);
    });

    it("leaves an informer's list to its own rule, but not the code's", async () => {
      refuse({ verb: 'list' });
      assert.deepEqual(await causes(), []);
      refuse({ verb: 'list' }, { controller: 'sites', primary: PRIMARY });
      assert.deepEqual(await causes(), ['missing-permission']);
    });

    it('waits for an API server that is starting', async () => {
      operator.watchError({ message: 'connection refused' });
      operator.relist();
      operator.pages.informers[0].connected = true;
      const since = operator.state.now;
      refuse();
      assert.deepEqual(await causes(), []);
      operator.wait(20_000);
      refuse({}, { since });
      assert.deepEqual(await causes(), ['missing-permission']);
    });
  });

  describe('mapper-threw', () => {
    const error = { type: 'java.lang.NullPointerException', frames: [LINE] };

    it("names the frame until the object's next event is handled", async () => {
      for (const key of [PAGE, 'shop/other']) operator.event({ key, fate: 'failed', error });
      const [finding, ...others] = await findings();
      assert.deepEqual([finding.rule, finding.subject?.code, others], ['mapper-threw', LINE, []]);
      operator.event({ action: 'update' });
      operator.event({ key: 'shop/other', action: 'delete', fate: 'failed', error });
      assert.deepEqual((await findings())[0].subject?.objects, ['shop/other']);
      assert.deepEqual(await findings(700_000), []);
    });

    it('explains the failure of a primary that misses the object, and of no other', async () => {
      operator.event({ fate: 'failed', error, owners: [OWNER] });
      for (let count = 0; count < 4; count++) {
        operator.wait(3000);
        operator.reconcile({ lookups: [{}], error: { type: 'NoSuchElementException' } });
        operator.reconcile({ primary: 'shop/b', lookups: [{}], error: { type: 'Other' } });
      }
      assert.deepEqual((await causes()).sort(), [
        'mapper-threw',
        'reconcile-failing',
        'reconcile-failing by mapper-threw',
      ]);
    });
  });

  describe('cache-mutated', () => {
    const page = (data: object, resourceVersion = '7') => ({ metadata: { resourceVersion }, data });
    let stored: object;
    let gets: number;

    beforeEach(() => {
      [stored, gets] = [page({ colour: 'green' }), 0];
      const fakeCluster = {
        body: async () => (gets++, stored),
        async *list({ kind }: { kind: string }) {
          yield {
            resourceVersion: '7',
            items: [{ key: kind === 'Site' ? PRIMARY : PAGE, resourceVersion: '7' }],
          };
        },
      };
      operator.diagnoser.cluster = fakeCluster as unknown as ClusterAccess;
      operator.store(PAGE, { body: stored });
    });

    it('names the field and no value, and asks the cluster only when the cached object changes', async () => {
      assert.deepEqual([await causes(), await causes(), gets], [[], [], 1]);
      operator.store(PAGE, { body: page({ colour: 'scribbled' }) });
      const [{ rule, message }] = await findings();
      assert.deepEqual([rule, gets], ['cache-mutated', 2]);
      assert.match(message, /differ in data\.colour\./);
      assert.doesNotMatch(message, /scribbled|green/);
      operator.store(PAGE, { body: stored });
      assert.deepEqual(await causes(), []);
    });

    it('compares no two versions', async () => {
      stored = page({ colour: 'blue' }, '8');
      assert.deepEqual(await causes(), []);
    });

    it('counts what a transform may have done only when it comes later', async () => {
      operator.pages.transform = LINE;
      operator.store(PAGE, { body: page({}) });
      assert.deepEqual(await causes(), []);
      operator.store(PAGE, { body: page({ more: 'x' }) });
      assert.match((await findings())[0].message, /differ in data\.more\./);
    });

    it('reads no body from a Go probe that cannot do so safely, and says so', async () => {
      operator.snapshot.info.probe.language = 'go';
      await findings();
      assert.ok(!operator.reads.includes('object'));
      assert.match(operator.diagnoser.coverage.notChecked.join(), /not checked for changes in place/);
    });
  });

  describe('oversized-cache', () => {
    const keys = Array.from({ length: 100 }, (_, number) => `shop/page-${number}`);
    const read = (found: string[], foundCount = found.length) =>
      operator.reconcile({ lookups: [{ via: 'key', found, foundCount }] });

    beforeEach(() => {
      for (const key of keys) operator.store(key, { labels: key === keys[0] ? { use: 'page' } : {} });
      Object.assign(operator.pages, { approximateBytes: 40 << 20, startedBy: { via: 'watch', code: LINE } });
    });

    it('names the size, the line and a selector', async () => {
      read([keys[0]]);
      const [{ rule, severity, message, subject }] = await findings();
      assert.deepEqual([rule, severity, subject?.code], ['oversized-cache', 'warning', LINE]);
      assert.match(message, /100 objects, about 40 MiB as JSON.* use 1 of them.*such as use=page/);
    });

    const nearMisses: Record<string, () => void> = {
      'is small': () => (operator.pages.approximateBytes = 1 << 20),
      'is listed': () => read(keys.slice(0, 5), 100),
      'is mapped to primaries': () => operator.index(PRIMARY, keys),
      'has not been seen in use since a late attach': () => (operator.snapshot.info.probe.late = true),
      'serves no controller': () => operator.controller.inputs.pop(),
      'is on a standby': () => (operator.controller.running = false),
      'has events that are mapped': () => {
        operator.pages.indexes = [];
        for (const key of keys.slice(0, 60)) operator.event({ key });
      },
    };
    for (const [name, arrange] of Object.entries(nearMisses)) {
      it(`says nothing of a cache that ${name}`, async () => {
        arrange();
        assert.deepEqual(await causes(), []);
      });
    }
  });
});
