import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { parse } from 'yaml';
import { DiagnoseResult } from '../../../src/app/diagnose';
import { diagnoseOnce } from '../../../src/app/diagnosis';
import { withTarget } from '../../../src/app/target';
import type { Announcement } from '../../../src/protocol/routes';
import { cacheglass, cacheglassJson } from '../../bed/cli';
import { type Cluster, sharedCluster } from '../../../dev/cluster';
import { eventually } from '../../../dev/eventually';
import { packageFile } from '../../../src/package-files';
import { announcementOf } from '../../../dev/java';
import { book, LIBRARY_SOURCE, rack, reconciled, startLibrary } from '../../bed/library';
import { type Child, temporaryFolder } from '../../../dev/processes';

const SECRET = 'correct horse battery';

describe('the command line on a real operator', () => {
  let cluster: Cluster,
    operator: Child,
    announced: Announcement,
    a: string,
    b: string,
    unwatched: string,
    pid: number;

  before(async () => {
    cluster = await sharedCluster();
    [a, b, unwatched] = [
      await cluster.api.namespace('a'),
      await cluster.api.namespace('b'),
      await cluster.api.namespace('c'),
    ];
    operator = await startLibrary(cluster, [a, b]);
    announced = await announcementOf(operator);
    pid = operator.pid;
    const objects = [
      book(a, 'dune', { colour: 'red', rack: 'fiction' }, 'the \u001b[31mspice'),
      book(a, 'emma', { colour: 'blue', rack: 'classics' }),
      book(b, 'emma', { colour: 'blue' }),
      book(a, 'plain', { rack: 'fiction' }),
      book(unwatched, 'far', { colour: 'red', rack: 'fiction' }),
      rack(a, 'fiction', SECRET),
    ];
    for (const object of objects) await cluster.api.apply(object);
    await reconciled(cluster.api, rack(a, 'fiction'), 1);
    await cluster.api.patch(rack(a, 'fiction'), { spec: { again: 'once' } });
    await reconciled(cluster.api, rack(a, 'fiction'), 1);
  });
  after(() => operator?.stop());

  const keys = async (...args: (string | number)[]) => {
    const { json } = await cacheglassJson(['get', pid, ...args]);
    return [
      json.total,
      json.items.map((item: { namespace: string; name: string }) => `${item.namespace}/${item.name}`),
    ];
  };

  it('lists it without its token', async () => {
    const { json, stdout } = await cacheglassJson(['ps']);
    assert.equal(json.operators.find((each: { pid: number }) => each.pid === pid).url, announced.url);
    assert.ok(!stdout.includes(announced.token));
  });

  it('shows its status by pid and by URL, and names the failed step for a wrong token', async () => {
    assert.match(
      (await cacheglass(['status', pid])).stdout,
      new RegExp(`books +ConfigMap +3 +[\\d.]+ \\w*B +${a},${b} +colour +watching`),
    );
    const { json } = await cacheglassJson(['status', announced.url]);
    assert.deepEqual(json.framework, { name: 'josdk', version: '5.5.0' });
    const refused = await cacheglass(['status', announced.url], { env: { CACHEGLASS_TOKEN: 'wrong' } });
    assert.equal(refused.code, 2);
    assert.match(refused.stderr, /Could not authenticate: .*refused the token/);
  });

  it('lists a cache, filtered and limited', async () => {
    assert.deepEqual(await keys('ConfigMap'), [3, [`${a}/dune`, `${a}/emma`, `${b}/emma`]]);
    assert.deepEqual(await keys('configmaps', '--limit', 1), [3, [`${a}/dune`]]);
    assert.deepEqual(await keys('ConfigMap', '-n', a, '-l', 'colour in (blue)', '--source', 'books'), [
      1,
      [`${a}/emma`],
    ]);
  });

  it("takes a custom kind's short name from the cluster", async () => {
    const definition = {
      apiVersion: 'apiextensions.k8s.io/v1',
      kind: 'CustomResourceDefinition',
      metadata: { name: 'racks.library.test' },
    };
    await cluster.api.patch(definition, { spec: { names: { shortNames: ['rk'] } } });
    await eventually(async () =>
      assert.deepEqual(await keys('rk', '--kubeconfig', cluster.kubeconfig), [1, [`${a}/fiction`]]),
    );
    const { stdout } = await cacheglass(['describe', pid, 'rk/fiction', '--kubeconfig', cluster.kubeconfig]);
    assert.match(stdout, /^Rack \S+ is settled/);
  });

  it('gives the primary-to-secondary index from both sides', async () => {
    const rows = async (...args: string[]) =>
      (await cacheglass(['index', pid, 'ConfigMap', ...args])).stdout.split(/\s{2,}|\n/).join('|');
    assert.equal(
      await rows(),
      `PRIMARY|OBJECTS|${a}/classics (no such primary)|${a}/emma|${a}/fiction|${a}/dune|`,
    );
    assert.equal(await rows('--reverse', '--key', `${a}/dune`), `OBJECT|PRIMARIES|${a}/dune|${a}/fiction|`);
  });

  it('prints one object, with no terminal escape and no Secret value', async () => {
    const { stdout } = await cacheglass(['get', pid, 'ConfigMap', 'dune']);
    assert.equal(parse(stdout).data.text, 'the \u001b[31mspice');
    assert.ok(!stdout.includes('\u001b'));
    const { json } = await cacheglassJson(['get', pid, 'Secret', `${a}/fiction`]);
    assert.deepEqual(Object.keys(json.data), ['code']);
    assert.notEqual(json.data.code, btoa(SECRET));
  });

  it('says what is wrong with a question', async () => {
    const cases: [string[], number, RegExp][] = [
      [['get', 'ConfigMap', 'emma'], 2, /several.*-n/],
      [['get', 'ConfigMap', 'absent'], 1, /holds no ConfigMap absent/],
      [['get', 'Pod'], 2, /caches no Pod\. It caches: .*ConfigMap/],
      [['get', 'ConfigMap', '-l', 'a in b'], 2, /selector/i],
      [['get', 'ConfigMap', '--limit', 'many'], 2, /whole number/],
      [['explain', 'fiction', 'ConfigMap/dune'], 2, /Write Kind\/name/],
    ];
    for (const [[command, ...args], code, message] of cases) {
      const result = await cacheglass([command!, pid, ...args]);
      assert.equal(result.code, code, args.join(' '));
      assert.match(result.stderr, message);
    }
  });

  it('finds nothing wrong, and says when the cluster was not checked', async () => {
    const checked = await cacheglassJson(['diagnose', pid, '--kubeconfig', cluster.kubeconfig]);
    const { findings, notChecked, checked: counts } = DiagnoseResult.parse(checked.json);
    assert.deepEqual([checked.code, findings, notChecked], [0, [], []]);
    assert.deepEqual([counts.controllers, counts.primaries, counts.cachesCompared], [1, 1, counts.sources]);
    const alone = await cacheglassJson(['diagnose', pid]);
    assert.deepEqual([alone.code, alone.json.findings], [0, []]);
    assert.match(alone.json.notChecked[0], /no kubeconfig/);
  });

  it('names what ran out of time: a login, or a check', async () => {
    const config = parse(readFileSync(cluster.kubeconfig, 'utf8'));
    const args = ['-e', 'setTimeout(() => {}, 100_000)'];
    const exec = {
      apiVersion: 'client.authentication.k8s.io/v1',
      interactiveMode: 'Never',
      command: process.execPath,
      args,
    };
    config.users[0].user = { exec };
    const kubeconfig = path.join(temporaryFolder(), 'kubeconfig');
    writeFileSync(kubeconfig, JSON.stringify(config));
    const { stdout } = await cacheglass(['diagnose', pid, '--kubeconfig', kubeconfig, '--timeout', '1s']);
    assert.match(stdout, /^No findings in 1 controller.*Not checked:.*had not answered after 1 s/s);

    const hasty = await withTarget(
      { target: String(pid), kubeconfig: cluster.kubeconfig },
      {},
      async (opened) => diagnoseOnce(opened.reader, { link: await opened.link(), timeoutMs: 0 }),
    );
    assert.match(hasty.notChecked.at(-1)!, /had not finished after 0 s.*--timeout/);
  });

  it('names the comparisons that a user who may not list could not make', async () => {
    const config = parse(readFileSync(cluster.kubeconfig, 'utf8'));
    config.users[0].user.as = 'nobody';
    const kubeconfig = path.join(temporaryFolder(), 'kubeconfig');
    writeFileSync(kubeconfig, JSON.stringify(config));
    const { json } = await cacheglassJson(['diagnose', pid, '--kubeconfig', kubeconfig]);
    assert.deepEqual([json.findings, json.checked.cachesCompared], [[], 0]);
    assert.match(json.notChecked.join(' '), /forbidden/i);
  });

  describe('explain', () => {
    const explain = async (secondary: string, ...args: string[]) => {
      const { code, json } = await cacheglassJson([
        'explain',
        pid,
        'Rack/fiction',
        secondary,
        '--project',
        LIBRARY_SOURCE,
        ...args,
      ]);
      return {
        code,
        last: json.steps.at(-1),
        steps: json.steps.map((each: { step: string; status: string }) => `${each.step} ${each.status}`),
      };
    };
    const withCluster = (secondary: string) => explain(secondary, '--kubeconfig', cluster.kubeconfig);

    it('passes every link for an object that the primary sees', async () => {
      const links = [
        'exists',
        'permitted',
        'namespace',
        'selector',
        'watch',
        'cached',
        'mapped',
        'indexed',
        'returned',
      ];
      const { code, steps } = await withCluster('ConfigMap/dune');
      assert.deepEqual([code, steps], [0, links.map((link) => `${link} ok`)]);
      assert.deepEqual((await explain('ConfigMap/dune')).steps, ['exists notChecked', ...steps.slice(1)]);
    });

    const breaks: [string, () => string, RegExp, string?][] = [
      ['exists', () => 'ConfigMap/absent', /does not exist/],
      ['source', () => 'Pod/any', /no event source for Pod/],
      ['namespace', () => `ConfigMap/${unwatched}/far`, /watches only/],
      ['selector', () => 'ConfigMap/plain', /it has rack=fiction, which fails colour/, 'withLabelSelector'],
      ['mapped', () => `ConfigMap/${a}/emma`, /gave it to .*classics, not to .*fiction/, 'new ResourceID'],
    ];
    for (const [step, secondary, message, code] of breaks) {
      it(`stops at "${step}"`, async () => {
        const { code: exitCode, last } = await withCluster(secondary());
        assert.deepEqual([exitCode, last.step, last.status], [1, step, 'broken']);
        assert.match(last.message, message);
        if (code)
          assert.ok(
            readFileSync(last.file, 'utf8').split('\n')[last.line - 1]!.includes(code),
            JSON.stringify(last),
          );
      });
    }

    it("does not blame the mapper for another primary's object", async () => {
      await cluster.api.apply(rack(a, 'classics'));
      await reconciled(cluster.api, rack(a, 'classics'), 1);
      const { code, last } = await withCluster(`cm/${a}/emma`);
      assert.deepEqual([code, last.step, last.status], [1, 'mapped', 'note']);
      assert.match(last.message, /gave it to .*classics, not to .*fiction\. .*another primary's/);
    });

    it('says why a reconcile ran, and which filter dropped a later change', async () => {
      await cluster.api.patch(rack(a, 'fiction'), { metadata: { labels: { dusted: 'yes' } } });
      const { stdout } = await cacheglass(['explain', pid, `Rack/${a}/fiction`]);
      assert.match(stdout, new RegExp(`ran .* because Rack ${a}/fiction changed`));
      assert.match(
        stdout,
        new RegExp(`dropped +Rack ${a}/fiction changed.* the filter .* dropped the event`),
      );
    });
  });

  it('records it, and reads the recording as it read the operator', async () => {
    const [bare, whole] = ['bare', 'with bodies'].map((name) =>
      path.join(temporaryFolder(), `${name}.cacheglass`),
    ) as [string, string];
    assert.equal((await cacheglass(['record', pid, '-o', bare])).code, 0);
    assert.equal((await cacheglass(['record', pid, '-o', whole, '--bodies', '--for', '1s'])).code, 0);
    assert.deepEqual(
      await cacheglass(['get', bare, 'ConfigMap']),
      await cacheglass(['get', pid, 'ConfigMap']),
    );
    assert.deepEqual(
      (await cacheglassJson(['get', whole, 'ConfigMap', 'dune'])).json,
      (await cacheglassJson(['get', pid, 'ConfigMap', 'dune'])).json,
    );
    assert.match((await cacheglass(['get', bare, 'ConfigMap', 'dune'])).stderr, /made without object bodies/);
    assert.match(
      (await cacheglass(['explain', bare, 'Rack/fiction', `ConfigMap/${a}/emma`])).stdout,
      /✗ mapped/,
    );

    const [bareText, wholeText] = [bare, whole].map((file) => gunzipSync(readFileSync(file)).toString()) as [
      string,
      string,
    ];
    assert.ok(wholeText.includes('spice') && !bareText.includes('spice'));
    for (const secret of [SECRET, btoa(SECRET), announced.token])
      assert.ok(!bareText.includes(secret), secret);
  });

  // In a suite of its own, so that it comes after the others.
  describe('history --follow', () => {
    it('prints new entries until the operator ends', async () => {
      const follower = spawn(process.execPath, [
        packageFile('dist', 'cli.js'),
        'history',
        String(pid),
        '-f',
        '--limit',
        '1',
      ]);
      let output = '';
      for (const stream of [follower.stdout, follower.stderr]) stream.on('data', (data) => (output += data));
      const exited = once(follower, 'close');
      try {
        await eventually(() => assert.ok(output));
        await cluster.api.apply(book(a, 'late', { colour: 'green' }));
        await eventually(() =>
          assert.match(output, /event +ConfigMap \S+\/late added.*mapped to no primary/),
        );
        await operator.stop();
        assert.deepEqual(await exited, [0, null]);
        assert.match(output, /The operator has ended/);
      } finally {
        follower.kill();
      }
    });
  });
});
