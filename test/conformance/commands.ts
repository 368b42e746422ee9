import assert from 'node:assert/strict';
import * as path from 'node:path';
import { eventually } from '../../dev/eventually';
import { temporaryFolder } from '../../dev/processes';
import { index, IndexResult } from '../../src/app/cache-index';
import { describe as describePrimary, DescribeResult } from '../../src/app/describe';
import { followHistory, history, HistoryResult } from '../../src/app/history';
import { memory, MemoryResult } from '../../src/app/memory';
import { primaries, PrimariesResult } from '../../src/app/primaries';
import { recordTarget } from '../../src/app/record';
import { status, StatusResult } from '../../src/app/status';
import { cacheglass } from '../bed/cli';
import type { Bench } from './subject';

/** The reading commands, on an operator and on a recording of it. */
export function describeCommands(bench: Bench): void {
  const project = temporaryFolder();
  const targets = { operator: '', recording: path.join(temporaryFolder(), 'commands.cacheglass') };
  const [fine, broken] = ['described', 'described-broken'];

  before(async () => {
    targets.operator = bench.subject.announcement.url;
    await bench.widget(broken, { fail: 'out of ink' });
    await bench.settled(fine, { text: 'x'.repeat(20_000) });
    await bench.cached(
      bench.maps,
      bench.manifest('ConfigMap', 'teamed', {}, { labels: { team: 'commands' } }),
    );
    await eventually(async () => {
      const { items } = await primaries({ target: targets.operator, state: ['failing'] });
      assert.ok(items.some(({ name }) => name === broken));
    }, 60_000);
    await recordTarget({ target: targets.operator, output: targets.recording, messages: true });
  });
  after(() => bench.widget(broken));

  for (const what of ['operator', 'recording'] as const) {
    it(`lists the primaries of the ${what} worst first, and names those in trouble in its status`, async () => {
      const target = targets[what];
      const { items, total, counts } = PrimariesResult.parse(await primaries({ target }));
      const ours = items.filter(({ name }) => [fine, broken].includes(name));
      assert.deepEqual(
        ours.map(({ name, state }) => `${name} ${state}`),
        [`${broken} failing`, `${fine} settled`],
      );
      assert.deepEqual([items.length, Object.values(counts).reduce((a, b) => a + b)], [total, total]);
      const { troubled } = StatusResult.parse(await status({ target }));
      assert.match(troubled.items.find(({ name }) => name === broken)!.message, /is failing.*out of ink/);
    });

    it(`describes a primary of the ${what}`, async () => {
      const ask = async (name: string) =>
        DescribeResult.parse(
          await describePrimary({ target: targets[what], primary: `widgets/${name}`, project, runs: 20 }),
        );
      const [good, bad] = await Promise.all([ask(fine), ask(broken)]);
      assert.deepEqual([good.verdict.state, bad.verdict.state], ['settled', 'failing']);
      assert.deepEqual(good.secondaries.find(({ source }) => source === bench.maps)?.keys, [bench.key(fine)]);
      assert.equal(good.runs[0]?.causes[0]?.summary, `Widget ${bench.key(fine)} added`);
      assert.ok(good.runs.flatMap(({ writes }) => writes).some(({ plural }) => plural === 'configmaps'));
      assert.equal(good.nodes.length > 0, bench.capabilities.includes('workflows'));
      const inkFindings = [good, bad].map(({ findings }) =>
        findings.some(({ message }) => /out of ink/.test(message)),
      );
      assert.deepEqual(inkFindings, [false, true]);
    });

    it(`gives the history, an index and the memory of the ${what}`, async () => {
      const target = targets[what];
      const { entries } = HistoryResult.parse(
        await history({ target, primary: `Widget/${bench.key(fine)}` }),
      );
      assert.equal(entries[0]?.summary, `Widget ${bench.key(fine)} added`);
      assert.ok(entries.every((entry) => entry.type !== 'reconcile' || entry.primary === bench.key(fine)));

      const { name } = (await bench.source(bench.maps)).indexes.find((each) =>
        each.name.endsWith('by-team'),
      )!;
      const byTeam = IndexResult.parse(await index({ target, kind: 'cm', index: name, key: 'commands' }));
      assert.deepEqual(
        byTeam.entries.map(({ members }) => members),
        [[bench.key('teamed')]],
      );

      const { caches, notes } = MemoryResult.parse(await memory({ target, kind: 'configmaps' }));
      assert.ok(caches[0]!.bytes! > 0);
      if (bench.capabilities.includes('memory'))
        assert.deepEqual([caches[0]!.namespaces?.[0]?.namespace, notes], [bench.subject.namespace, []]);
      else assert.match(notes[0]!, /does not report a cache's bytes/);
    });
  }

  it('follows the history, giving each entry once', async () => {
    const stop = new AbortController();
    const seen: { seq: number; summary: string }[] = [];
    const request = { target: targets.operator, primary: `Widget/${fine}`, limit: 1 };
    const following = followHistory(
      request,
      { signal: stop.signal },
      ({ entries }) => void seen.push(...entries),
    );
    try {
      await eventually(() => assert.equal(seen.length, 1));
      await bench.reconciles(fine, 'followed');
      await eventually(() =>
        assert.match(seen.map(({ summary }) => summary).join('\n'), /\nWidget \S+ updated[^]* succeeded in/),
      );
    } finally {
      stop.abort();
      await following;
    }
    const numbers = seen.map(({ seq }) => seq);
    assert.deepEqual(
      numbers,
      [...new Set(numbers)].sort((a, b) => a - b),
    );
  });

  it('prints the verdict first, and exits with 1 for a primary in trouble', async () => {
    const { code, stdout } = await cacheglass(['describe', targets.recording, `Widget/${broken}`]);
    assert.equal(code, 1);
    assert.match(stdout, /^Widget \S+ is failing[^]*\nLatest runs\n.* failed in .*out of ink/);
  });
}
