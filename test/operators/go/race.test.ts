import assert from 'node:assert/strict';
import { buildGo, GO_BUILD_TIMEOUT, GO_CAPABILITIES, startGoSample } from '../../bed/go';
import { eventually } from '../../../dev/eventually';
import { Bench, conformance, describeFaults, GROUP } from '../../conformance';

for (const [version, oldest] of [
  ['0.21.0', true],
  ['0.25.3', false],
] as const) {
  describe(`the Go probe under the race detector, on controller-runtime ${version}`, () => {
    let program: string;
    before(async function () {
      this.timeout(GO_BUILD_TIMEOUT);
      program = await buildGo('operator', { race: true, oldest });
    });
    // The first race ends the operator, and with it every test that follows.
    const env = { GORACE: 'halt_on_error=1' };
    afterEach(() => assert.doesNotMatch(bench.subject.operator.output, /DATA RACE[^]*/));

    const bench = conformance(() => startGoSample({ program, env, group: GROUP }), GO_CAPABILITIES);
    describe('faults', () => describeFaults(bench));

    it('is read while informers come and go and indexes are added late', async () => {
      const { api } = bench;
      assert.equal((await bench.client.read('state', {})).framework?.version, version);
      const churning = await startGoSample({
        program,
        env,
        group: GROUP,
        namespaces: [await api.namespace('churn')],
        args: ['-scenario=churn'],
      });
      const churned = new Bench();
      try {
        await churned.open(churning);
        const { client, maps, controller } = churned;
        let round = 0;
        await eventually(async () => {
          const name = `churned-${round++ % 5}`;
          const labels = { team: `team-${round}` };
          const [{ sources }] = await Promise.all([
            client.read('state', {}),
            client.read('objects', {}),
            client.read('index', { source: maps, index: 'by-team', by: 'object' }),
            client.read('primaries', { controller }),
            client.read('history', { limit: 200 }),
            churned.widget(name, { text: String(round) }),
            api.apply(churned.manifest('ConfigMap', `loose-${name}`, {}, { labels })),
          ]);
          assert.ok(sources.find(({ id }) => id === maps)?.indexes.some((index) => index.name === 'late-39'));
          assert.ok(round >= 15);
        }, 120_000);
        assert.ok((await client.read('index', { source: maps, index: 'late-39' })).total > 0);
        assert.equal((await client.read('history', { limit: 0 })).lost, 0);
      } finally {
        churned.client.close();
        await churning.operator.stop('SIGTERM');
        assert.doesNotMatch(churning.operator.output, /DATA RACE[^]*/);
      }
    });
  });
}
