import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import * as path from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import type { Manifest } from '../../dev/api';
import { sharedCluster } from '../../dev/cluster';
import { temporaryFolder } from '../../dev/processes';
import { recordSession } from '../../src/app/record';
import { diagnoseForReport } from '../../src/app/shareable';
import { connectCluster } from '../../src/cluster';
import { reportOf } from '../../src/editor/recordings/report';
import { attach, localTarget } from '../../src/live';
import type { Bench } from './subject';

const base64 = (text: string | Buffer) => Buffer.from(text).toString('base64');
const noise = (seed: string) => createHash('sha384').update(seed).digest('base64');

/** The operator of `describeScrubbing` must start with these. */
export const SCRUBBING_ENV = {
  BILLING_API_TOKEN: 'planted-in-env-58c1d7e0',
  BILLING_TOKEN_NAME: 'billing-reader',
};

const PASSWORD = 'k9 "Qz"/w&x<é>\\7Lm+p';
const TOKEN = 'ghp_R7x2Kq9mZ4vB8nT1cY6wE3uJ5hL0aS2dF9gX';
const KEY_LINES = Array.from({ length: 12 }, (_, line) => noise(`line ${line}`));
const pem = (lines: string[]) =>
  `-----BEGIN PRIVATE KEY-----\n${lines.join('\n')}\n-----END PRIVATE KEY-----`;
const VALUES = {
  password: PASSWORD,
  token: TOKEN,
  pin: 'x7Qp2',
  username: 'postgres',
  'tls.key': `${pem(KEY_LINES)}\n`,
  'app.conf': 'greeting = open sesame now\nurl = amqp://app:Zr4nd0m@broker.queues.svc.cluster.local\n',
  '.dockerconfigjson': '{"auths":{"registry.example.com":{}}}',
};

/** Each is masked whole. */
const KNOWN = {
  plain: PASSWORD,
  base64: base64(PASSWORD),
  base64url: Buffer.from(PASSWORD).toString('base64url'),
  basic1: base64(`a:${PASSWORD}`),
  basic2: base64(`ab:${PASSWORD}`),
  basic3: base64(`abc:${PASSWORD}`),
  url: encodeURIComponent(PASSWORD),
  form: new URLSearchParams({ '': PASSWORD }).toString().slice(1),
  json: JSON.stringify(PASSWORD).slice(1, -1),
  jsonTwice: JSON.stringify(JSON.stringify(PASSWORD).slice(1, -1)).slice(1, -1),
  goJson: String.raw`k9 \"Qz\"/w\u0026x\u003cé\u003e\\7Lm+p`,
  goQuoted: String.raw`k9 \"Qz\"/w&x<\xc3\xa9>\\7Lm+p`,
  short: 'x7Qp2',
  shortBase64: base64('x7Qp2'),
  start: TOKEN.slice(0, 16),
  middle: TOKEN.slice(9, 25),
  keyLine: KEY_LINES[7]!,
  keyPart: KEY_LINES[9]!.slice(13, 45),
  line: 'greeting = open sesame now',
  inner: 'Zr4nd0m',
  word: 'postgres',
  environment: SCRUBBING_ENV.BILLING_API_TOKEN,
  escapedKey: JSON.stringify(pem(KEY_LINES)).slice(1, -1),
};

/** No Secret holds these. Each is shown with `<redacted>` in place of what is between « and ». */
const SHAPES = {
  pem: `«${pem([noise('another key')])}»`,
  dsn: 'mysql://root:«unseen-01»@db:3306/shop',
  header: 'Authorization: Basic «dW5zZWVuLTAy»',
  headers: '{"Authorization":["Bearer «unseen-03»"]}',
  bearer: 'sent Bearer «unseen-04-0123456789»',
  query: 'https://db/?user=app&password=«unseen-05»&ssl=true',
  member: '{"apiKey":"«unseen 06»","region":"north"}',
  yaml: 'db_password: «unseen-07»',
  goEnv: 'core.EnvVar{Name:"DB_PASSWORD", Value:"«unseen-08»", ValueFrom:nil}',
  jsonEnv: '{"name":"DB_PASSWORD","value":"«unseen-09»"}',
  javaSecret: `Secret(apiVersion=v1, data=«{a=${base64('unseen-10').repeat(400)}}», kind=Secret) is stale`,
  jsonSecret: '{"kind":"Secret","stringData":«{"a":"unseen-11"}»,"type":"Opaque"}',
  goSecret: '&Secret{Data:«map[string][]byte{a: [117 110 115],}»,Type:Opaque,}',
};

const HARMLESS = [
  'image postgres:16 of postgres-operator',
  'registry.example.com/shop:1 at web.prod.svc.cluster.local',
  'failed to get token: secret "billing-reader" not found',
];

/** A probe cannot know these, so only leaving the text out keeps them in. */
const UNKNOWABLE = [
  Buffer.from(TOKEN).toString('hex'),
  [...TOKEN].reverse().join(''),
  base64(gzipSync(TOKEN)),
  [...TOKEN].join(' '),
  TOKEN.toUpperCase(),
];

/** What docs/protocol.md promises under Redaction. */
export function describeScrubbing(bench: Bench): void {
  const cases: { name: string; text: string; shown: string; hidden?: string }[] = [
    ...Object.entries(KNOWN).map(([name, text]) => ({ name, text, shown: '<redacted>', hidden: text })),
    ...Object.entries(SHAPES).map(([name, marked]) => ({
      name,
      text: marked.replace(/[«»]/g, ''),
      shown: marked.replace(/«.*»/s, '<redacted>'),
      hidden: /«(.*)»/s.exec(marked)![1]!,
    })),
    ...HARMLESS.map((text, index) => ({ name: `harmless${index}`, text, shown: text })),
  ];
  const framed = (side: 'text' | 'shown') =>
    Object.fromEntries(cases.map((each) => [each.name, `got ${each[side]} here`]));
  // Few enough for one message to hold them.
  const batches = [0, 1, 2].map((batch) => cases.filter((_, index) => index % 3 === batch));
  const body = async (source: string, name: string) =>
    (await bench.client.read('object', { source, key: bench.key(name) })).body as Manifest;

  function assertAbsent(values: string[], json: string, where: string) {
    for (const value of values) {
      const at = json.indexOf(JSON.stringify(value).slice(1, -1));
      assert.equal(at, -1, `${where} has …${json.slice(Math.max(0, at - 200), at + 60)}`);
    }
  }
  const hidden = cases.flatMap(({ name, hidden }) => (hidden && name !== 'word' ? [hidden] : []));

  before(async () => {
    const data = Object.entries({ ...VALUES, namespace: bench.subject.namespace }).map(([key, value]) => [
      key,
      base64(value),
    ]);
    const annotations = {
      'banzaicloud.com/last-applied': base64(gzipSync(JSON.stringify(VALUES))),
      'openshift.io/token-secret.value': 'unseen-annotation',
      'meta.helm.sh/release-name': 'shop',
    };
    await bench.cached(
      bench.secrets,
      bench.manifest('Secret', 'scrubbed', { data: Object.fromEntries(data) }, { annotations }),
    );
  });

  after(async () => {
    for (const name of ['scrubbed-0', 'scrubbed-1', 'scrubbed-2', 'unknowable']) await bench.widget(name);
  });

  it("hides a Secret's annotations, but for the harmless ones", async () => {
    assert.deepEqual((await body(bench.secrets, 'scrubbed')).metadata.annotations, {
      'banzaicloud.com/last-applied': '<redacted>',
      'openshift.io/token-secret.value': '<redacted>',
      'meta.helm.sh/release-name': 'shop',
    });
  });

  it('masks values and shapes in any body, and leaves the rest', async () => {
    await bench.cached(bench.maps, bench.manifest('ConfigMap', 'copied', { data: framed('text') }));
    assert.deepEqual((await body(bench.maps, 'copied')).data, framed('shown'));
  });

  it('masks them in a message, and leaves the rest', async () => {
    for (const [index, batch] of batches.entries()) {
      const message = (side: 'text' | 'shown') =>
        `in ${bench.subject.namespace} ${batch.map((each) => each[side]).join(' | ')} end`;
      await bench.widget(`scrubbed-${index}`, { fail: message('text') });
      const { lastError } = await bench.primary(`scrubbed-${index}`, ({ lastError }) => assert.ok(lastError));
      const innermost = (lastError!.causes?.at(-1) ?? lastError!).message!;
      assert.equal(innermost.slice(innermost.indexOf(`in ${bench.subject.namespace}`)), message('shown'));
    }
  });

  it('masks generated values under any of the encodings', async () => {
    const escaped = (text: string) => JSON.stringify(text).slice(1, -1);
    const encodings = [
      (text: string) => text,
      base64,
      (text: string) => base64(`user:${text}`),
      encodeURIComponent,
      (text: string) => encodeURIComponent(base64(text)),
      escaped,
      (text: string) => escaped(escaped(text)),
      (text: string) =>
        text.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
    ];
    const middle = fc.oneof(
      fc.string({ minLength: 3, maxLength: 300, size: 'max' }),
      fc.string({ unit: fc.constantFrom(...'aB3 \n\t"\\%+/=é€😀'), minLength: 3, maxLength: 40 }),
    );
    const values = fc.sample(middle, { numRuns: 60, seed: 13 }).map((text, index) => `Q${index}${text}Z`);
    const data = Object.fromEntries(values.map((value, index) => [`v${index}`, base64(value)]));
    await bench.cached(bench.secrets, bench.manifest('Secret', 'generated', { data }));
    const copies = values.flatMap((value, index) =>
      encodings.map((encode, way) => [`v${index}-${way}`, `got ${encode(value)} here`]),
    );
    await bench.cached(
      bench.maps,
      bench.manifest('ConfigMap', 'generated', { data: Object.fromEntries(copies) }),
    );
    const shown = (await body(bench.maps, 'generated')).data;
    // A long value is known by its start and its length, so under escapes its mask may reach a little further.
    assert.deepEqual(
      copies
        .filter(([key]) => !/^got <redacted>( here|here|ere|re|e)?$/.test(shown[key!]))
        .map(([key, text]) => [key, text, shown[key!]]),
      [],
    );
  });

  it('never masks a name or a label', async () => {
    const metadata = { labels: { app: 'postgres' }, annotations: { user: 'postgres' } };
    const data = { name: TOKEN, 'db.password': 'unseen-12' };
    await bench.cached(bench.maps, bench.manifest('ConfigMap', 'postgres', { data }, metadata));
    const shown = await body(bench.maps, 'postgres');
    assert.deepEqual(
      [shown.metadata.name, shown.metadata.labels, shown.metadata.annotations, shown.data],
      [
        'postgres',
        metadata.labels,
        { user: '<redacted>' },
        { name: '<redacted>', 'db.password': '<redacted>' },
      ],
    );
  });

  it('masks a change before it cuts it', async () => {
    const padding = '.'.repeat(190);
    await bench.client.read('history', { limit: 1 });
    for (const text of ['none', `${padding}${TOKEN}${padding}`])
      await bench.cached(bench.maps, bench.manifest('ConfigMap', 'changed', { data: { text } }));
    const { changes } = await bench.entry('event', { key: bench.key('changed') }, (event) => event.changes);
    assert.deepEqual(changes, [{ path: '/data/text', before: 'none', after: `${padding}<redacted>…` }]);
  });

  it('lets none of them out by any route', async () => {
    const { client, controller } = bench;
    const answers = [
      await client.read('state', {}),
      await client.read('objects', { limit: 5000 }),
      await client.read('primaries', { controller, limit: 5000 }),
      await client.read('history', { limit: 5000 }),
      await client.read('stacks', { controller }),
      await client.read('requests', {}),
      await client.read('memory', { source: bench.maps }),
      await body(bench.widgets, 'scrubbed-0'),
    ];
    assertAbsent(hidden, JSON.stringify(answers), 'An answer');
  });

  it('keeps even what it cannot know out of a default recording and a report', async () => {
    await bench.widget('unknowable', { fail: UNKNOWABLE.join(' | ') });
    await bench.primary('unknowable', ({ phase, lastError }) => {
      assert.ok(JSON.stringify(lastError ?? '').includes(UNKNOWABLE[0]!));
      assert.notEqual(phase, 'running');
    });
    const session = await attach(localTarget(bench.subject.announcement));
    const link = await connectCluster(session, { kubeconfig: (await sharedCluster()).kubeconfig });
    try {
      const { findings } = await diagnoseForReport(session, { link });
      const file = path.join(temporaryFolder(), 'scrubbed.cacheglass');
      await recordSession(session, file, {}, { link });
      const recorded = gunzipSync(readFileSync(file)).toString();
      assert.ok(recorded.includes(bench.key('unknowable')));
      assertAbsent([...hidden, ...UNKNOWABLE], recorded, 'The recording');
      const report = JSON.stringify(reportOf(session.info, session.state, findings));
      assertAbsent([...hidden, ...UNKNOWABLE], report, 'The report');
    } finally {
      session.close();
    }
  });
}
