import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { eventually } from '../../../dev/eventually';
import { temporaryFolder } from '../../../dev/processes';
import { localProcesses } from '../../../src/live/jvm/processes';
import { cacheglass } from '../../bed/cli';
import { Run } from '../../bed/run';

/** Says each signal that it gets, and takes a while to end after the first, as an operator does. */
const listener = path.join(temporaryFolder('run'), 'listener.js');
writeFileSync(
  listener,
  `for (const signal of ['SIGINT', 'SIGTERM'])
    process.on(signal, () => { console.log('got ' + signal); setTimeout(() => process.exit(7), 400); });
  setInterval(() => {}, 1000);
  console.log('pid ' + process.pid);`,
);
const listen = `"${process.execPath}" "${listener}"`;

async function start(script: string) {
  const run = new Run(['sh', '-c', script]);
  const pid = await eventually(() => Number(/pid (\d+)/.exec(run.output)![1]));
  return { run, pid, got: () => run.output.match(/got \w+/g) };
}

const assertEnded = async (pid: number) => assert.equal(await localProcesses.inspect(pid), undefined);

describe('the command of `cacheglass run`', () => {
  it('has our input and output and its own arguments, and gives its exit code', async () => {
    const script = 'cat; printf "%s|" "$@"; echo wrong >&2; exit 3';
    const args = ['run', '--', 'sh', '-c', script, 'sh', '--help', '--', 'a b', '$HOME'];
    assert.deepEqual(await cacheglass(args, { input: 'in\u001b\n' }), {
      code: 3,
      stdout: 'in\u001b\n--help|--|a b|$HOME|',
      stderr: 'wrong\n',
    });
  });

  it('fails as in a shell when it cannot start', async () => {
    assert.deepEqual(await cacheglass(['run', 'no-such-program', '--version']), {
      code: 127,
      stdout: '',
      stderr: 'cacheglass: There is no program "no-such-program".\n',
    });
    assert.equal((await cacheglass(['run', '--', listener])).code, 126);
  });

  for (const signal of ['SIGINT', 'SIGTERM'] as const) {
    for (const whole of [true, false]) {
      it(`gets ${signal} once when it is sent to ${whole ? 'the process group' : 'cacheglass alone'}`, async () => {
        const { run, got } = await start(`exec ${listen}`);
        process.kill(whole ? -run.pid : run.pid, signal);
        assert.deepEqual(await run.exited, [7, null]);
        assert.deepEqual(got(), [`got ${signal}`]);
      });

      it(`has its child get ${signal} once too, and passes on that it died of it`, async () => {
        const { run, pid, got } = await start(`${listen}; echo over`);
        process.kill(whole ? -run.pid : run.pid, signal);
        const exit = await run.exited;
        // Shells differ in whether they go on after a child that handled the interrupt.
        if (signal === 'SIGTERM') assert.deepEqual(exit, [null, signal]);
        assert.deepEqual(got(), [`got ${signal}`]);
        await assertEnded(pid);
      });
    }
  }

  it('leaves no process behind, not even one in a session of its own, and ends no other', async () => {
    const other = await start(`exec ${listen}`);
    const daemon = `const child = require('child_process').spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)'],
      { detached: true, stdio: 'ignore' }); child.unref(); console.log(child.pid)`;
    const { code, stdout } = await cacheglass(['run', '--', process.execPath, '-e', daemon]);
    assert.equal(code, 0);
    assert.match(stdout, /^\d+\n$/);
    await assertEnded(Number(stdout));
    assert.equal(other.got(), null);
    assert.ok(other.run.alive);
    await other.run.stop();
  });

  it('ends when cacheglass is killed', async () => {
    const { run, pid } = await start(`${listen}; echo over`);
    process.kill(run.pid, 'SIGKILL');
    await eventually(() => assertEnded(pid));
  });
});
