import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { controlPlanePrograms } from '../../../dev/control-plane-programs';
import { fingerprint } from '../../../dev/tools';
import { cacheglassJson } from '../../bed/cli';
import { GO_BUILD_TIMEOUT } from '../../bed/go';
import { goPath, RecordedRun, untouchedProject } from '../../bed/run';

describe('an envtest suite under the flight recorder', function () {
  this.timeout(GO_BUILD_TIMEOUT);
  const project = untouchedProject();

  async function suite(flags: string[], more = {}): Promise<RecordedRun> {
    const { etcd, apiserver } = await controlPlanePrograms();
    const env = { ...(await goPath()), TEST_ASSET_ETCD: etcd, TEST_ASSET_KUBE_APISERVER: apiserver, ...more };
    const command = ['go', 'test', '-vet=off', '-count=1', './internal/...'];
    const run = new RecordedRun(command, { cwd: project, env, flags });
    await run.exited;
    return run;
  }

  it('names the cause of each failing spec, although they delete their objects and a later one passes', async () => {
    const before = fingerprint([project]);
    const run = await suite([], { FAILING_SPECS: '1' });
    assert.deepEqual(await run.exited, [1, null], run.output);
    assert.match(
      run.summary,
      /copier\.go:31:\d+: error: .*default\/loud.*Invalid.*metadata\.name.*\[reconcile-failing\]/,
    );
    assert.match(run.summary, /default\/edited is settled[^]*dropped by[^]*metadata\.annotations\.note/);
    assert.doesNotMatch(run.summary, /default\/plain|was killed/);
    assert.doesNotMatch(gunzipSync(readFileSync(run.recording)).toString(), /RFC 1123/);
    assert.equal(fingerprint([project]), before);

    const { json } = await cacheglassJson(['diagnose', run.recording], { cwd: project });
    const states = async (...at: (string | number)[]) =>
      (await cacheglassJson(['primaries', run.recording, '--state', 'failing', ...at])).json.items.map(
        ({ name }) => name,
      );
    assert.deepEqual([await states('--at', json.findings[0].held[0].to), await states()], [['loud'], []]);
  });

  it('stays green with --fail-on-findings when it is healthy, and has its last run', async () => {
    const run = await suite(['--fail-on-findings']);
    assert.deepEqual(await run.exited, [0, null], run.output);
    assert.match(run.summary, /No findings in 2 controllers/);
    const { json } = await cacheglassJson(['history', run.recording, 'ConfigMap/default/letter']);
    assert.match(JSON.stringify(json), /"verb":"patch"/);
  });
});
