import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import * as path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { connectCluster } from '../../src/cluster';
import { reportOf } from '../../src/editor/recordings/report';
import { explainReconcile, explainSecondary } from '../../src/explain';
import { attach, localTarget, record } from '../../src/live';
import { type Query, type Route, routes } from '../../src/protocol/routes';
import { Diagnoser } from '../../src/rules/engine/live';
import type { Manifest } from '../../dev/api';
import { sharedCluster } from '../../dev/cluster';
import { temporaryFolder } from '../../dev/processes';
import { rawRequest } from './raw';
import type { Bench } from './subject';

const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';
const PLANTED = ['planted-first-7f3a9c', 'planted-second-41be02'] as const;
const base64 = (text: string) => Buffer.from(text).toString('base64');

export function describeSecrets(bench: Bench, can: (capability: string) => boolean): void {
  const secret = (value: string) => {
    const copy = JSON.stringify({ kind: 'Secret', stringData: { password: value } });
    const annotations = {
      [LAST_APPLIED]: copy,
      'other.test/original': copy,
      'meta.helm.sh/release-name': 'kept',
    };
    return bench.manifest('Secret', 'guarded', { data: { password: base64(value) } }, { annotations });
  };

  function assertClean(text: string, where: string) {
    for (const value of [...PLANTED, ...PLANTED.map(base64), bench.subject.announcement.token]) {
      const at = text.indexOf(value);
      assert.equal(at, -1, `${where} has …${text.slice(Math.max(0, at - 200), at + 60)}`);
    }
  }

  before(async () => {
    await bench.client.read('history', { limit: 1 });
    for (const value of PLANTED) await bench.cached(bench.secrets, secret(value));
  });

  it('shows the keys of a Secret, and none of its values', async () => {
    const { body } = await bench.client.read('object', { source: bench.secrets, key: bench.key('guarded') });
    const { data, metadata } = body as Manifest;
    assert.deepEqual(data, { password: '<redacted>' });
    assert.deepEqual(metadata.annotations, {
      [LAST_APPLIED]: '<redacted>',
      'other.test/original': '<redacted>',
      'meta.helm.sh/release-name': 'kept',
    });
  });

  if (can('changes')) {
    it('says that a value changed, and not to what', async () => {
      const { changes } = await bench.entry('event', { key: bench.key('guarded') }, (event) => event.changes);
      assert.deepEqual(
        changes?.find(({ path }) => path === '/data/password'),
        { path: '/data/password', before: '<redacted>', after: '<redacted>' },
      );
    });
  }

  it('takes present and former values out of an error message', async () => {
    await bench.widget('leaky', { fail: `login ${PLANTED[1]} (${base64(PLANTED[1])}), was ${PLANTED[0]}.` });
    await bench.primary('leaky', ({ lastError }) =>
      assert.match(JSON.stringify(lastError), /login <redacted> \(<redacted>\), was <redacted>\./),
    );
  });

  it('lets no value out by any route, nor into the log of the probe', async () => {
    const { announcement, operator } = bench.subject;
    const { controller, secrets: source } = bench;
    const { indexes } = await bench.source(source);
    const queries: [Route, Record<string, string>][] = [
      ['info', {}],
      ['state', {}],
      ['namespaces', { source }],
      ['objects', { limit: '5000' }],
      ['object', { source, key: bench.key('guarded') }],
      ['object', { source, key: bench.key('guarded'), layer: 'temporary' }],
      ...indexes.flatMap(({ name: index }) =>
        ['value', 'object'].map((by): (typeof queries)[number] => ['index', { source, index, by }]),
      ),
      ['primaries', { controller }],
      ['nodes', { controller }],
      ['history', { limit: '5000' }],
      ['stacks', { controller }],
      ['requests', {}],
      ['memory', { source }],
    ];
    assert.deepEqual([...new Set(queries.map(([route]) => route))].sort(), Object.keys(routes).sort());
    for (const [route, query] of queries) {
      const { status, body } = await rawRequest(announcement, `/v1/${route}?${new URLSearchParams(query)}`);
      assert.equal(status, 200, body);
      assertClean(body, route);
    }
    assertClean(operator.output.match(/\[cacheglass\].*/g)?.join() ?? '', 'the log');
  });

  it('shows an index of values without them, and does not confirm a guess at one', async () => {
    const { indexes } = await bench.source(bench.secrets);
    const index = indexes.find(({ name }) => name.endsWith('by-password'))!.name;
    const read = async (query: Partial<Query<'index'>>) =>
      (await bench.client.read('index', { source: bench.secrets, index, ...query })).items;
    const entry = { key: '<redacted>', count: 1, members: [bench.key('guarded')] };
    assert.deepEqual(await read({ key: entry.key }), [entry]);
    assert.deepEqual([await read({ key: PLANTED[1] }), await read({ contains: 'planted' })], [[], []]);
  });

  it('lets no value into a recording with bodies, a finding, an explanation or a report', async () => {
    const session = await attach(localTarget(bench.subject.announcement));
    const { kubeconfig } = await sharedCluster();
    const link = await connectCluster(session, { kubeconfig });
    const diagnoser = new Diagnoser(session, { cluster: link.cluster });
    try {
      const findings = await diagnoser.diagnose();
      assertClean(reportOf(session.info, session.state, findings), 'the report');
      const primary = { kind: 'Widget', name: 'leaky' };
      const secondary = { kind: 'Secret', name: 'guarded' };
      const explanations = JSON.stringify([
        await explainReconcile(session, { primary }, { link, findings }),
        await explainSecondary(session, { primary, secondary }, { link, findings }),
      ]);
      assert.match(explanations, /login <redacted>/);
      assertClean(explanations, 'the explanations');

      const file = path.join(temporaryFolder(), 'secrets.cacheglass');
      await record(session, file, { bodies: true, findings: () => Promise.resolve(findings) });
      const recorded = gunzipSync(readFileSync(file)).toString();
      assert.match(recorded, /login <redacted>/);
      assert.match(recorded, /"data":\{"password":"<redacted>"\}/);
      assertClean(recorded, 'the recording');
    } finally {
      diagnoser.close();
      session.close();
    }
  });
}
