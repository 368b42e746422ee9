import assert from 'node:assert/strict';
import { index } from '../../../src/app/cache-index';
import { describe as describePrimary } from '../../../src/app/describe';
import { history } from '../../../src/app/history';
import { primaries } from '../../../src/app/primaries';
import { sourcesNamed } from '../../../src/app/sources';
import { status } from '../../../src/app/status';
import { formatObjects } from '../../../src/cli/commands/get';
import { formatStatus } from '../../../src/cli/commands/status';
import { formatEntry } from '../../../src/cli/entries';
import { describeBytes } from '../../../src/model/counts';
import { packageFile } from '../../../src/package-files';
import { cacheglass } from '../../bed/cli';
import { writeTree } from '../../bed/projects';

const target = packageFile('media', 'example.cacheglass');
const firstRelease = packageFile('test', 'fixtures', 'recordings', 'version-1.cacheglass');

describe('the reading commands, on a recording', () => {
  it('print their tables, and say what an old probe did not report', async () => {
    const [list, weights, entries, followed] = await Promise.all([
      cacheglass(['primaries', target, '--state', 'failing,stuck']),
      cacheglass(['memory', firstRelease]),
      cacheglass(['index', target, 'secrets']),
      cacheglass(['history', target, 'website/intranet', '--type', 'reconcile', '-f', '--format', 'json']),
    ]);
    assert.match(
      list.stdout,
      /^KIND .*\n.* archive +stuck: .*\nWebsite +\S+ +intranet +failing: 409.*\n.* news +failing: .*\n$/,
    );
    assert.match(weights.stdout, /\n\S+ +Rack +\d+ +[\d.]+ (Ki)?B\n/);
    assert.match(weights.stderr, /probe 0.1.0, which does not report a cache's bytes by namespace and field/);
    assert.match(entries.stdout, /\nintranet \(no such primary\) +\S+\/intranet\n/);
    const outcomes = followed.stdout
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line).outcome);
    assert.deepEqual([followed.code, outcomes.at(-1)], [0, 'failed']);
  });

  it('count all that matches, whatever the limit', async () => {
    const [all, first] = await Promise.all([primaries({ target }), primaries({ target, limit: 1 })]);
    assert.deepEqual(first, { ...all, items: all.items.slice(0, 1) });
    assert.equal((await primaries({ target, namespace: 'absent' })).total, 0);
    const byTeam = await index({ target, kind: 'Website', index: 'by-team', reverse: true, limit: 1 });
    assert.deepEqual([byTeam.total, byTeam.entries.length], [all.total, 1]);
    const { entries } = await history({ target, limit: 100_000 });
    const older = await history({ target, limit: 2, before: entries.at(-1).seq });
    assert.deepEqual([older.entries, older.more], [entries.slice(-3, -1), true]);
  });

  it("apply the project's config to a primary's findings, and never to its verdict", async () => {
    const project = writeTree({ 'cacheglass.json': '{"rules": {"create-conflict": "off"}}' });
    const { verdict, findings } = await describePrimary({ target, primary: 'Website/intranet', project });
    const rules = findings.map(({ rule }) => rule);
    assert.deepEqual(
      [verdict.state, rules.includes('mapper-scope-mismatch'), rules.includes('create-conflict')],
      ['failing', true, false],
    );
  });

  it('say what there is, when asked for what there is not', async () => {
    const project = writeTree({});
    await assert.rejects(
      index({ target, kind: 'Website' }),
      /no primary-to-secondary index. Name one of: by-team/,
    );
    await assert.rejects(
      primaries({ target, controller: 'Pod' }),
      /The operator has: website-reconciler \(Website\)/,
    );
    await assert.rejects(
      describePrimary({ target, primary: 'Website/a/b', project }),
      /no Website a\/b in its cache/,
    );
  });

  it('keep the rows of status short with 200 namespaces', async () => {
    const result = await status({ target });
    for (const source of result.sources)
      source.namespaces = Array.from({ length: 200 }, (_, at) => `team-${at}`);
    const rows = formatStatus(result)
      .split('\n')
      .filter((line) => line.includes('watching'));
    assert.equal(rows.length, result.sources.length);
    for (const row of rows) assert.match(row, /^(?=.* [\d.]+ (Ki)?B +team-0 and 199 more ).{1,110}$/);
  });
});

describe('the text of the reading commands', () => {
  it('gives an object one row, unless its sources disagree', () => {
    const copy = (source, name, resourceVersion = '1') => ({
      source,
      key: `a/${name}`,
      namespace: 'a',
      name,
      resourceVersion,
    });
    const items = [copy('x', 'one'), copy('x', 'two'), copy('y', 'one'), copy('y', 'two', '2')];
    assert.deepEqual(
      formatObjects({ total: 4, items })
        .split('\n')
        .map((row) => row.split(/ {2,}/).join('|')),
      ['NAMESPACE|NAME|VERSION|SOURCES', 'a|one|1|all 2', 'a|two|1|x', 'a|two|2|y'],
    );
  });

  it("takes a source by its class's simple name, unless another has that very name", () => {
    const [unnamed, named] = [
      { id: 'c/a.b.Web', name: 'a.b.Web' },
      { id: 'c/Web', name: 'Web' },
    ];
    assert.deepEqual(
      [sourcesNamed([unnamed], 'Web'), sourcesNamed([unnamed, named], 'Web')],
      [[unnamed], [named]],
    );
  });

  it("does not let an error's text pass for an entry", () => {
    const text = formatEntry({ type: 'watch', at: 0, summary: 'failed\n00:00:00.000  watch  fine' });
    assert.equal(text.split('\n').length, 1);
  });

  it('gives sizes in binary units', () => {
    assert.deepEqual([0, 1023, 1536, 20 << 20, 3 * 2 ** 40].map(describeBytes), [
      '0 B',
      '1023 B',
      '1.5 KiB',
      '20 MiB',
      '3072 GiB',
    ]);
  });
});
