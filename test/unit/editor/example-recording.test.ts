import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { manifest } from '../../../src/editor/recordings/manifest';
import { openRecording } from '../../../src/live';
import { faultsOf } from '../../../src/model/faults';
import { packageFile } from '../../../src/package-files';
import { Diagnoser } from '../../../src/rules/engine/live';

describe('the example recording', () => {
  const file = packageFile('media', 'example.cacheglass');

  it("starts healthy, and ends with the example operator's faults", async () => {
    const recording = await openRecording(file);
    const diagnoser = new Diagnoser(recording);
    assert.equal(recording.cutOff, undefined);
    assert.deepEqual(
      faultsOf(await diagnoser.diagnose())
        .map(({ cause }) => cause.rule)
        .sort(),
      ['mapper-scope-mismatch', 'reconcile-failing', 'reconcile-stuck'],
    );
    recording.seek(0);
    assert.deepEqual(await diagnoser.diagnose(), []);
  });

  it('has no path of the machine that made it', () => {
    assert.doesNotMatch(gunzipSync(readFileSync(file)).toString(), /\/(home|Users|tmp|root|var)\//);
  });

  it('is offered by a walkthrough whose pages exist', () => {
    const steps = manifest.contributes.walkthroughs[0].steps as {
      media: { markdown: string };
      description: string;
    }[];
    assert.match(steps[0].description, /command:cacheglass\.openExampleRecording/);
    for (const { media } of steps) assert.ok(existsSync(packageFile(media.markdown)), media.markdown);
  });
});
