import fc from 'fast-check';
import assert from 'node:assert/strict';
import { parse } from 'yaml';
import { grouped, inert } from '../../../src/editor/core/text';
import { objectYaml } from '../../../src/editor/documents/yaml';
import { filterError, parseFilter } from '../../../src/editor/explorer/filter';

describe('Text from a cluster', () => {
  it('makes no icon and no link', () => {
    const text = '$(bug) [press](command:workbench.action.quit)';
    assert.doesNotMatch(inert(text), /\$\(|\]\(/);
    assert.equal(inert(text).replaceAll('\u200b', ''), text);
  });
});

describe('An object as YAML', () => {
  it('reads back as the same object, whatever it and its heading hold', () => {
    const tricky = fc.constantFrom('yes', 'on', '0755', '1e3', '2024-01-01', '1:30', '~', 'a\n b\n');
    const body = fc.dictionary(
      fc.stringMatching(/^[a-z./-]{1,8}$/),
      fc.oneof(tricky, fc.string(), fc.integer(), fc.boolean()),
    );
    const property = fc.property(body, fc.string({ unit: 'binary-ascii' }), (data, heading) => {
      assert.deepEqual(parse(objectYaml({ data }, [heading], false), { version: '1.1' }), {
        data: { ...data },
      });
    });
    fc.assert(property, { seed: 2 });
  });

  it('has one order of keys, and hides managed fields unless asked', () => {
    const body = {
      status: {},
      spec: 1,
      metadata: { managedFields: [], labels: {}, name: 'a' },
      kind: 'K',
      type: 't',
    };
    assert.equal(
      objectYaml(body, ['K a'], false),
      '# K a\nkind: K\nmetadata:\n  name: a\n  labels: {}\nspec: 1\ntype: t\nstatus: {}\n',
    );
    assert.match(objectYaml(body, [], true), /managedFields/);
  });

  it('takes an external resource that is no object', () => {
    assert.equal(objectYaml('text', [], false), 'text\n');
    assert.equal(objectYaml([1], [], false), '- 1\n');
  });
});

describe('The filter', () => {
  const cases = {
    '': [],
    ' shop ': ['shop'],
    'my-l': ['my-l'],
    'team=blue': [undefined, 'team=blue'],
    'tier in (a, b)': [undefined, 'tier in (a, b)'],
    '-l team': [undefined, 'team'],
    'shop -l !old': ['shop', '!old'],
  };
  for (const [text, [contains, labelSelector]] of Object.entries(cases)) {
    it(`reads "${text}"`, () => {
      assert.deepEqual(parseFilter(text), { contains, labelSelector });
      assert.equal(filterError(text), undefined);
    });
  }

  it('refuses a malformed selector, which it does not take for a name', () => {
    for (const text of ['team in (a', 'tier in a']) assert.ok(filterError(text), text);
  });
});

describe('A count', () => {
  it('is grouped as English groups it', () => {
    const same = fc.property(fc.maxSafeNat(), (amount) =>
      assert.equal(grouped(amount), amount.toLocaleString('en')),
    );
    fc.assert(same, { seed: 8, examples: [[0], [999], [1000], [50_000], [100_000]] });
  });
});
