import assert from 'node:assert/strict';
import type { Manifest } from '../bed/api';
import { rawRequest } from './raw';
import type { Bench } from './subject';

const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';
const PLANTED = ['planted-first-7f3a9c', 'planted-second-41be02'] as const;
const base64 = (text: string) => Buffer.from(text).toString('base64');

export function describeSecrets(bench: Bench, can: (capability: string) => boolean): void {
  const secret = (value: string) => {
    const copy = JSON.stringify({ kind: 'Secret', stringData: { password: value } });
    const annotations = { [LAST_APPLIED]: copy, 'other.test/original': copy, note: 'kept' };
    return bench.manifest('Secret', 'guarded', { data: { password: base64(value) } }, { annotations });
  };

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
      note: 'kept',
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
    const queries = {
      info: {},
      state: {},
      objects: { limit: '5000' },
      object: { source: bench.secrets, key: bench.key('guarded') },
      primaries: { controller: bench.controller },
      history: { limit: '5000' },
    };
    const texts = [
      operator.output
        .split('\n')
        .filter((line) => line.includes('[cacheglass]'))
        .join(),
    ];
    for (const [route, query] of Object.entries(queries)) {
      const { status, body } = await rawRequest(announcement, `/v1/${route}?${new URLSearchParams(query)}`);
      assert.equal(status, 200);
      texts.push(body);
    }
    for (const text of texts) {
      for (const value of [...PLANTED, ...PLANTED.map(base64), announcement.token])
        assert.ok(!text.includes(value), value);
    }
  });

  // An update of this Widget would put its own spec, which quotes the values, among the changes.
  after(() => bench.api.delete(bench.manifest('Widget', 'leaky')));
}
