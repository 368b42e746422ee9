import fc from 'fast-check';
import assert from 'node:assert/strict';
import { temporaryFolder } from '../../../dev/processes';
import { MAX_CHARACTERS, pageOf, small } from '../../../src/mcp/paging';
import { packageFile } from '../../../src/package-files';
import { mcpClient } from '../../bed/mcp';

describe('cacheglass mcp', () => {
  const target = packageFile('media', 'example.cacheglass');
  let client, call;
  before(async () => ({ client, call } = await mcpClient(packageFile('examples', 'website-operator'))));
  after(() => client?.close());

  it('offers read-only tools that take no credentials, and none that writes or runs', async () => {
    const { tools } = await client.listTools();
    assert.equal(
      tools
        .map(({ name }) => name)
        .sort()
        .join(' '),
      'check describe diagnose explain get history index logs memory primaries ps rbac status',
    );
    for (const { annotations, inputSchema } of tools) {
      assert.equal(annotations.readOnlyHint, true);
      assert.deepEqual(
        Object.keys(inputSchema.properties ?? {}).filter((name) => /kubeconfig|token/i.test(name)),
        [],
      );
    }
  });

  it('answers from a recording, in small results', async () => {
    for (const [name, input, member] of [
      ['status', {}, 'sources'],
      ['diagnose', {}, 'findings'],
      ['primaries', {}, 'items'],
      ['describe', { primary: 'Website/prod/blog' }, 'runs'],
      ['explain', { primary: 'Website/prod/blog' }, 'steps'],
      ['history', {}, 'entries'],
      ['get', { kind: 'cm' }, 'items'],
      ['index', { kind: 'Service' }, 'entries'],
      ['memory', {}, 'caches'],
    ] as const) {
      const { isError, content, structuredContent } = await call(name, { target, ...input });
      assert.ok(!isError && structuredContent[member].length > 0, `${name}: ${content[0].text}`);
      assert.ok(content[0].text.length <= MAX_CHARACTERS);
    }
  });

  it('pages through a list', async () => {
    const keysOf = async (input) =>
      (await call('get', { target, kind: 'Website', ...input })).structuredContent;
    const [all, first, second] = [await keysOf({}), await keysOf({ limit: 1 }), await keysOf({ offset: 1 })];
    assert.deepEqual(
      [first.nextOffset, second.nextOffset, [...first.items, ...second.items]],
      [1, undefined, all.items],
    );
  });

  it('gives a tool error with the remedy', async () => {
    for (const [name, input, remedy] of [
      ['status', { target: `${process.pid}` }, /no tool loads one.*cacheglass run/],
      ['status', { target: 'http://probe.invalid:7070' }, /127\.0\.0\.1 only/],
      ['status', { target: 'nonsense' }, /cacheglass ps/],
      ['check', { paths: [temporaryFolder()] }, /"nothingChecked":true/],
    ] as const) {
      const { isError, content } = await call(name, input);
      assert.equal(isError, true);
      assert.match(content[0].text, remedy);
    }
  });
});

describe('a paged result', () => {
  it('gives every item once, in pages that are small', () => {
    fc.assert(
      fc.property(
        fc.array(fc.nat(40_000), { maxLength: 30 }),
        fc.integer({ min: 1, max: 12 }),
        (sizes, limit) => {
          const items = sizes.map((size, id) => ({ id, text: 'x'.repeat(size) }));
          const seen = [];
          for (let offset = 0; offset !== undefined;) {
            const page = small(pageOf({ items }, 'items', { limit, offset })) as {
              items: typeof items;
              nextOffset?: number;
            };
            assert.ok(JSON.stringify(page).length <= MAX_CHARACTERS + 20);
            seen.push(...page.items.map(({ id }) => id));
            offset = page.nextOffset;
          }
          assert.deepEqual(seen, [...items.keys()]);
        },
      ),
      { seed: 16 },
    );
  });
});
