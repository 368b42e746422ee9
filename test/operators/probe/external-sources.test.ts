import assert from 'node:assert/strict';
import * as path from 'node:path';
import { explainReconcile } from '../../../src/explain';
import { attach, localTarget, ProbeClient } from '../../../src/live';
import { Diagnoser } from '../../../src/rules/engine/live';
import { sharedCluster } from '../../../dev/cluster';
import { eventually } from '../../../dev/eventually';
import {
  announcementOf,
  classArgs,
  compileOperator,
  JOSDK_4,
  JOSDK_5,
  startOperator,
} from '../../../dev/java';
import { Sidebar } from '../../bed/sidebar';
import { Bench, defineWidget } from '../../conformance';

for (const josdk of [JOSDK_5, JOSDK_4]) {
  describe(`per-resource polling and inbound event sources on JOSDK ${josdk}`, () => {
    const bench = new Bench();
    let sidebar: Sidebar;
    const idOf = (name: RegExp) => sidebar.session.state.sources.find((source) => name.test(source.name))!.id;
    const order = (data: object) => bench.api.apply(bench.manifest('ConfigMap', 'one', { data }));
    const lines = async (...labels: string[]) =>
      (await sidebar.rows('external', 'Caches', ...labels)).map(
        ({ label, description }) => `${label} | ${description}`,
      );
    const shows = (labels: string[], expected: string[]) =>
      eventually(async () => assert.deepEqual(await lines(...labels), expected));
    const ranFor = (source: string) =>
      bench.entry('reconcile', { primary: bench.key('one') }, ({ causes }) =>
        causes.some((cause) => cause.source === source),
      );
    const explanation = async () => {
      const question = { primary: { kind: 'Widget', name: 'one' } };
      const { steps } = await explainReconcile(sidebar.session, question, {
        link: { reason: 'No cluster.' },
        findings: [],
      });
      return steps.map(({ message }) => message).join('\n');
    };

    before(async () => {
      const folders = ['common', `v${josdk[0]}`].flatMap((name) =>
        ['', 'external'].map((parent) => path.join(__dirname, '..', '..', 'fixtures', 'probe', parent, name)),
      );
      const [{ api, kubeconfig }, classpath] = await Promise.all([
        sharedCluster(),
        compileOperator(folders, josdk),
      ]);
      await defineWidget(api);
      const namespace = await api.namespace('external');
      const operator = startOperator({ args: classArgs(classpath, 'External', namespace), kubeconfig });
      const announcement = await announcementOf(operator);
      Object.assign(bench, {
        subject: { api, namespace, operator, announcement },
        controller: 'external',
        client: new ProbeClient(announcement),
      });
      await bench.widget('one');
      await bench.primary('one', ({ lastRunAt }) => assert.ok(lastRunAt));
      sidebar = new Sidebar(await attach(localTarget(announcement)));
    });

    after(async () => {
      sidebar?.session.close();
      bench.client?.close();
      await bench.subject?.operator.stop();
    });

    it('names each with its kind, and a source that keeps nothing has no size', async () => {
      assert.deepEqual((await lines()).map((line) => line.replace(/ · [\d.]+ (Ki)?B/, '')).sort(), [
        'Quota | 0 · polled every 200 ms',
        'SimpleInboundEventSource | inbound',
        'Ticket | 0 · inbound',
        'Widget | 1',
      ]);
      assert.deepEqual(
        sidebar.session.state.sources.flatMap(({ unavailable = [] }) => unavailable),
        [],
      );
    });

    it('follows what is polled for a primary, without its key, and gives it as the cause', async () => {
      await shows(['Quota', 'Objects'], [' | Empty']);
      const source = idOf(/quotas/);
      for (const amount of ['5', '7']) {
        await order({ quota: amount });
        await eventually(async () => {
          const { body } = await bench.client.read('object', { source, key: `${bench.key('one')}:q` });
          assert.deepEqual(body, { amount, apiKey: '<redacted>' });
        });
      }
      await shows(['Quota', 'Objects'], [`one:q | for ${bench.key('one')}`]);
      await ranFor(source);
      assert.match(await explanation(), /because "quotas" sent an event/);
    });

    it('follows what is pushed, and gives it as the cause', async () => {
      for (const ids of [['a', 'b'], ['b']]) {
        await order({ tickets: ids.join() });
        await shows(
          ['Ticket', 'Objects'],
          ids.map((id) => `one:${id} | for ${bench.key('one')}`),
        );
      }
      await ranFor(idOf(/ticket/i));
    });

    it('gives a bare event as the cause', async () => {
      await order({ ping: 'now' });
      await ranFor(idOf(/pings/));
      assert.match(await explanation(), /because "pings" sent an event/);
    });

    it('never fetches on its own, drops what was polled for a deleted primary, and finds no fault', async () => {
      const { operator } = bench.subject;
      await bench.widget('two');
      await bench.primary('two', ({ lastRunAt }) => assert.ok(lastRunAt));
      await bench.client.read('objects', {});
      const diagnoser = new Diagnoser(sidebar.session);
      assert.deepEqual(await diagnoser.diagnose().finally(() => diagnoser.close()), []);
      await bench.widget('three', { text: 'tickets' });
      await eventually(() =>
        assert.deepEqual(operator.output.match(/Fetched the tickets of \w+/g), [
          'Fetched the tickets of three',
        ]),
      );
      await bench.api.delete(bench.manifest('Widget', 'one'));
      await shows(['Quota', 'Objects'], [' | Empty']);
    });
  });
}
