import assert from 'node:assert/strict';
import fc from 'fast-check';
import { differingFields } from '../../../src/model/operator/mutation';
import type { Source } from '../../../src/protocol/state';

const sourceOf = (type: object, rest: object = {}) =>
  ({ type: { kind: 'Thing', ...type }, ...rest }) as Source;
const builtIn = sourceOf({ className: 'k8s.io/api/core/v1.ConfigMap' });
const own = sourceOf({ className: 'shop.Site' });
const untyped = sourceOf({ form: 'unstructured' });
const certain = (source: Source, cached: unknown, stored: unknown) =>
  differingFields(source, cached, stored).flatMap(({ path, certain }) => (certain ? [path] : []));

describe('a cached object beside the stored one', () => {
  it('differs where it was changed', () => {
    const stored = {
      metadata: { labels: { 'a/b': 'x' } },
      data: { colour: 'green', size: '1' },
      list: [1, 2],
    };
    const cached = { metadata: {}, data: { colour: 'red', more: 'x' }, list: [1, 2, 3] };
    assert.deepEqual(certain(builtIn, cached, stored), [
      '/metadata/labels/a~1b',
      '/data/colour',
      '/data/more',
      '/data/size',
      '/list',
    ]);
    assert.deepEqual(certain(own, cached, stored), ['/metadata/labels/a~1b', '/data/colour', '/list']);
    assert.deepEqual(certain(own, { spec: [{ size: 0 }] }, { spec: [{ size: 3 }] }), ['/spec/0/size']);
  });

  const lookalikes: Record<string, [Source, unknown, unknown]> = {
    'zero values': [untyped, { a: 0, b: '', c: null, d: { e: [] } }, { f: false, g: {} }],
    'masks, managed fields and the kind': [
      untyped,
      { url: 'db://<redacted>@host' },
      { url: 'db://a:b@host', kind: 'Thing', metadata: { managedFields: [{ manager: 'x' }] } },
    ],
    'a field newer than the client': [builtIn, { spec: [{ a: 1 }] }, { spec: [{ a: 1, b: { c: 2 } }] }],
    'defaults and getters': [own, { spec: { replicas: 1, fullName: 'x' } }, {}],
    'respelt values': [
      own,
      { a: '5m0s', b: '500m', c: 'PT5M', d: 0.12345679, e: 'LIVE', f: '8', g: 1 },
      { a: '5m', b: '0.5', c: 'PT300S', d: 0.123456789, e: 'live', f: 8, g: 1.5 },
    ],
    'a set': [
      own,
      { a: ['y', 'x'], b: [{ n: 'q' }, { n: 'p' }] },
      { a: ['x', 'y', 'x'], b: [{ n: 'p', o: 1 }, { n: 'q' }] },
    ],
    'a transform': [sourceOf(builtIn.type, { transform: {} }), {}, { metadata: { labels: { a: 'b' } } }],
    'metadata alone': [sourceOf({ ...builtIn.type, form: 'metadata' }), {}, { data: { a: 'b' } }],
    'a Secret': [
      sourceOf({ ...builtIn.type, kind: 'Secret' }),
      { type: 'Opaque', metadata: { annotations: { a: 'b' } } },
      {},
    ],
  };
  for (const [name, [source, cached, stored]] of Object.entries(lookalikes))
    it(`proves nothing by ${name}`, () => assert.deepEqual(certain(source, cached, stored), []));

  it('never differs from its copy, and takes any two objects', () => {
    const object = fc.dictionary(fc.string(), fc.jsonValue());
    fc.assert(
      fc.property(object, object, (one, other) => {
        assert.deepEqual(differingFields(untyped, one, structuredClone(one)), []);
        for (const { path } of differingFields(own, one, other)) assert.match(path, /^\//);
      }),
      { seed: 1 },
    );
  });
});
