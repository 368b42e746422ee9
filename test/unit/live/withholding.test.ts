import fc from 'fast-check';
import assert from 'node:assert/strict';
import * as z from 'zod';
import { WithholdingReader } from '../../../src/live';
import { describeFailure, isOutage, textOf } from '../../../src/model/failure';
import { routes } from '../../../src/protocol/routes';
import { knownSignatures } from '../../../src/rules';

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- Tests read arbitrary answers.
const through = (answer: object, disclosure = {}): Promise<any> =>
  new WithholdingReader({ read: async () => answer } as never, knownSignatures, disclosure).read(
    'history',
    {},
  );

const KNOWN = [
  "java.lang.IllegalArgumentException: index by target doesn't exist!",
  'Index with name field:spec.secretName does not exist',
  'There is no event source found for class:io.fabric8.kubernetes.api.model.Secret, name: keys',
  'There are multiple EventSources registered for type a.B, you need to provide a name to specify which EventSource you want to query. Known names: page,style',
  'unable to get: prod/web because of unknown namespace for the cache',
  'secrets is forbidden: User "system:serviceaccount:ops:op" cannot list resource "secrets" in API group "" in the namespace "prod"',
  'Timeout: Too large resource version: 7, current: 3',
  'configmaps "web" already exists',
  'field label not supported: spec.tier',
  'cross-namespace owner references are disallowed',
];

describe('what may leave the machine', () => {
  it('has an error’s facts in place of its text', async () => {
    const error = {
      type: 'io.fabric8.kubernetes.client.KubernetesClientException',
      message: 'Failure executing: PATCH at: https://x/jobs/a. Message: Job "a" is invalid: Value:"hunter22"',
      code: 422,
      reason: 'Invalid',
      resource: 'Job',
      fields: ['spec.template'],
      frames: [{ className: 'a.B', line: 9 }],
    };
    const kept = await through({ error });
    assert.deepEqual(kept.error, {
      ...error,
      message: 'Invalid on PATCH Job in spec.template',
      withheld: true,
    });
    assert.equal(
      describeFailure(kept.error),
      'KubernetesClientException (422 Invalid on PATCH Job in spec.template)',
    );
    assert.deepEqual(await through(kept), kept);
    assert.deepEqual((await through({ error }, { messages: true })).error, error);
  });

  it('keeps the names of a known message, and nothing that stands around it', () =>
    fc.assert(
      fc.asyncProperty(fc.constantFrom(...KNOWN), fc.string(), fc.string(), async (known, before, after) => {
        const thrown = { type: 'E', message: `${before}QQ ${known} QQ${after}` };
        const kept = await through({ type: 'E', causes: [thrown] });
        assert.doesNotMatch(JSON.stringify(kept), /QQ|you need to/);
        const names = (each) => knownSignatures.map(({ pattern }) => pattern.exec(textOf(each))?.slice(1));
        assert.ok(names(thrown).some(Boolean));
        assert.deepEqual(names(kept.causes[0]), names(thrown));
      }),
      { seed: 13, numRuns: 300 },
    ));

  it('still tells an outage from a fault', async () => {
    for (const message of ['dial tcp: connect: connection refused', 'Get "https://x": EOF', 'EOF'])
      assert.ok(isOutage(await through({ type: '*url.Error', message })), message);
    assert.ok(!isOutage(await through({ type: '*errors.errorString', message: 'no EOF marker' })));
  });

  it('gives equal values equal tokens, and leaves labels alone', async () => {
    const labels = { message: 'hello', after: 'all' };
    const changes = [
      { path: '/a', before: 'one', after: { b: 'two' } },
      { path: '/a', before: { b: 'two' }, after: 'one' },
      { path: '/b', sent: 'one' },
    ];
    const kept = await through({ changes, labels }, { messages: true });
    assert.doesNotMatch(JSON.stringify(kept), /one|two/);
    const [there, back, dropped] = kept.changes;
    assert.deepEqual(
      [there.before, there.after, Object.keys(dropped)],
      [back.after, back.before, ['path', 'sent']],
    );
    assert.notEqual(there.before, there.after);
    assert.deepEqual(kept.labels, labels);
    assert.deepEqual((await through({ changes }, { bodies: true })).changes, changes);
  });

  // A text that the protocol gains fails here until it is withheld, or listed as a name.
  const NAMES =
    `action activation apiVersion className controller creationTimestamp delete deletionTimestamp dependsOn fate
    fieldSelector file filter finalizer finalizers form found function group id index instance key kind labelSelector labels
    language manager members missingMembers modules name nameKey namespace namespaceKey namespaces next node objects ownerApiVersion
    ownerKind path payloadType plural pool primaries primary resource resourceVersion runtime sentResourceVersion server source
    statusType subresource tried type uid user verb version waitingFor what workflow capabilities fields reason`.split(
      /\s+/,
    );

  it('has no text of the protocol but names', async () => {
    const sample = (schema, name: string) => {
      const choices = schema.anyOf ?? schema.oneOf;
      if (choices) return choices.map((each) => sample(each, name));
      if (schema.type === 'array') return [sample(schema.items, name)];
      if (schema.type === 'object') {
        const members = Object.entries(schema.properties ?? {}).map(([key, each]) => [
          key,
          sample(each, key),
        ]);
        return schema.properties
          ? Object.fromEntries(members)
          : { any: sample(schema.additionalProperties, name) };
      }
      const isText = !schema.enum && !schema.const && (schema.type ?? 'string') === 'string';
      return isText ? `«${name}»` : 0;
    };
    const left = new Set<string>();
    for (const { answer } of Object.values(routes)) {
      const kept = await through(sample(z.toJSONSchema(answer, { io: 'input' }), ''));
      for (const [, name] of JSON.stringify(kept).matchAll(/«(\w+)»/g)) left.add(name);
    }
    assert.ok(left.size > 40);
    // A recording asks for a body only when it may hold one.
    assert.deepEqual(
      [...left].filter((name) => !NAMES.includes(name)),
      ['body'],
    );
  });
});
