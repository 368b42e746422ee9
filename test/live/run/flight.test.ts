import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import * as path from 'node:path';
import { eventually } from '../../../dev/eventually';
import { javaProgram } from '../../../dev/java';
import { temporaryFolder } from '../../../dev/processes';
import { openRecording } from '../../../src/live';
import { cacheglass, cacheglassJson } from '../../bed/cli';
import { Lamps } from '../../bed/lamps';
import { RecordedRun } from '../../bed/run';

describe('the flight recorder', () => {
  let run: RecordedRun | undefined;
  afterEach(() => run?.stop());

  async function startLamps(): Promise<{ lamps: Lamps; run: RecordedRun; pid: number }> {
    const lamps = await Lamps.prepare();
    const command = [javaProgram('java'), '-XX:TieredStopAtLevel=1', ...(await Lamps.args())];
    run = new RecordedRun(command, { env: { KUBECONFIG: lamps.kubeconfig } });
    return { lamps, run, pid: (await run.operator()).pid };
  }

  const lampsOf = async (file: string, ...at: string[]) =>
    (await cacheglassJson(['primaries', file, ...at])).json.items.map(({ name }) => name);

  it('has what an operator did just before it ended in order, and each earlier moment', async () => {
    const { lamps, run, pid } = await startLamps();
    await lamps.light('desk');
    process.kill(pid, 'SIGTERM');
    assert.deepEqual(await run.exited, [143, null]);
    assert.match(
      run.summary,
      /^cacheglass: LampOperator \(pid \d+\), recorded in .*\n\nNo findings in 1 controller/,
    );
    assert.doesNotMatch(run.summary, /was killed/);
    assert.deepEqual(
      [await lampsOf(run.recording), await lampsOf(run.recording, '--at', '0s')],
      [['desk'], []],
    );
  });

  it('keeps what a killed operator had done, and says that its end is missing', async () => {
    const { lamps, run, pid } = await startLamps();
    await lamps.light('desk');
    await eventually(async () =>
      assert.equal(
        (await (await openRecording(run.recording)).read('objects', { name: 'desk-settings' })).total,
        1,
      ),
    );
    process.kill(pid, 'SIGKILL');
    assert.deepEqual(await run.exited, [null, 'SIGKILL']);
    assert.match(run.summary, /was killed/);
    assert.deepEqual(await lampsOf(run.recording), ['desk']);
  });

  it('does not pass a run in which no operator was checked, nor hide the failure of one', async () => {
    const cwd = temporaryFolder();
    const exit = (code: number) =>
      cacheglass(['run', '--fail-on-findings', '--', process.execPath, '-e', `process.exit(${code})`], {
        cwd,
      });
    const [green, red] = await Promise.all([exit(0), exit(7)]);
    assert.deepEqual([green.code, red.code, readdirSync(cwd)], [2, 7, []]);
    assert.match(green.stderr, /No operator with a probe ran/);
  });

  it('refuses a folder that it cannot write, before it runs anything', async () => {
    const { code, stdout, stderr } = await cacheglass([
      'run',
      '--record',
      path.join(__filename, 'x'),
      '--',
      'echo',
      'ran',
    ]);
    assert.deepEqual([code, stdout], [2, '']);
    assert.match(stderr, /Cannot record to .*not a directory/);
  });
});
