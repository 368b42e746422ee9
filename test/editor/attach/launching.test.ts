import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import * as path from 'node:path';
import * as vscode from 'vscode';
import { openRecording } from '../../../src/live';
import { splitOptions } from '../../../src/live/jvm/launch';
import { eventually } from '../../../dev/eventually';
import { announcementOf, javaProgram } from '../../../dev/java';
import { Lamps } from '../../bed/lamps';
import { temporaryFolder } from '../../../dev/processes';
import { run } from '../../../dev/tools';
import { goPath } from '../../bed/run';
import { extension } from '../support';

const holdsFloor = async (reader) => (await reader.read('objects', { name: 'floor-settings' })).total === 1;

describe('an operator that is started from the editor', function () {
  this.timeout(180_000);
  let host, lamps;

  const onlySession = (status) =>
    eventually(() => {
      assert.deepEqual(
        host.sessions.all.map((session) => session.status.kind),
        [status],
      );
      return host.sessions.all[0];
    });

  before(async () => {
    ({ host } = await extension());
    lamps = await Lamps.prepare();
  });

  afterEach(async () => {
    for (const { id } of host.sessions.all) host.sessions.remove(id);
    await lamps.stop();
  });

  it('attaches by itself from an Operator Terminal, once, through a freeze and a restart, and keeps the runs', async () => {
    await announcementOf(await lamps.start());
    const argumentFile = path.join(temporaryFolder('terminal'), 'arguments');
    writeFileSync(argumentFile, (await Lamps.args()).map((word) => JSON.stringify(word)).join('\n'));
    const terminal = await vscode.commands.executeCommand('cacheglass.openOperatorTerminal');
    const start = `KUBECONFIG='${lamps.kubeconfig}' '${javaProgram('java')}' -XX:TieredStopAtLevel=1 '@${argumentFile}'`;
    let pid;
    try {
      // In a loop and not as a job, which the shell would take back when it freezes.
      terminal.sendText(`sh -c "${start}; ${start}"`);
      const session = await onlySession('live');
      ({ pid } = session.info.process);
      await lamps.stop();
      await lamps.light('desk');
      await lamps.expectCached(session, ['desk']);

      process.kill(pid, 'SIGSTOP');
      await onlySession('notResponding');
      process.kill(pid, 'SIGCONT');
      await onlySession('live');
      await lamps.light('floor');
      await lamps.expectCached(session, ['desk', 'floor']);
      assert.deepEqual(host.findings.of(session.id), []);

      // A kill may lose the last second.
      const file = path.join(host.context.storageUri.fsPath, 'runs', `LampOperator-${pid}.cacheglass`);
      await eventually(async () => assert.ok(await holdsFloor(await openRecording(file))));
      process.kill(pid, 'SIGKILL');
      const killed = pid;
      await eventually(() => assert.notEqual(session.info.process.pid, pid));
      ({ pid } = session.info.process);
      assert.equal(await onlySession('live'), session);

      await vscode.commands.executeCommand('cacheglass.openRecentRun');
      const recording = host.sessions.all.find(({ status }) => status.kind === 'recording');
      assert.equal(recording.info.process.pid, killed);
      assert.ok(await holdsFloor(recording));
    } finally {
      terminal.dispose();
    }
  });

  it('attaches by itself with "cacheglass": true, under a fake Java debugger, until Stop Probe', async () => {
    const launches = [];
    const fakeDebugger = vscode.debug.registerDebugConfigurationProvider('java', {
      resolveDebugConfigurationWithSubstitutedVariables: (_folder, launch) => void launches.push(launch),
    });
    const launch = { type: 'java', request: 'launch', name: 'Lamps', vmArgs: '-Xmx200m', env: { OWN: '1' } };
    try {
      await vscode.debug.startDebugging(undefined, launch);
      await vscode.debug.startDebugging(undefined, { ...launch, cacheglass: true });
    } finally {
      fakeDebugger.dispose();
    }
    const [plain, { vmArgs, env }] = launches;
    assert.deepEqual([plain.vmArgs, plain.env], [launch.vmArgs, launch.env]);
    assert.match(vmArgs, /^-Xmx200m "?-javaagent:/);
    assert.equal(env.OWN, '1');
    const operator = await lamps.start({ agent: false, jvmArgs: splitOptions(vmArgs), env });
    const session = await onlySession('live');
    assert.equal(session.info.process.pid, operator.pid);

    await vscode.commands.executeCommand('cacheglass.stopProbe', { sessionId: session.id });
    assert.deepEqual(host.sessions.all, []);
    await lamps.light('after');
  });

  it('puts the wrapper of Go first with "cacheglass": true, under a fake Go debugger', async () => {
    const launches = [];
    const fakeDebugger = vscode.debug.registerDebugConfigurationProvider('go', {
      resolveDebugConfigurationWithSubstitutedVariables: (_folder, launch) => void launches.push(launch),
    });
    const own = { ...(await goPath()), OWN: '1' };
    try {
      await vscode.debug.startDebugging(undefined, {
        type: 'go',
        request: 'launch',
        name: 'Go',
        env: own,
        cacheglass: true,
      });
    } finally {
      fakeDebugger.dispose();
    }
    const [{ env }] = launches;
    const [wrapper, ...rest] = env.PATH.split(path.delimiter);
    assert.deepEqual([env.OWN, env.CACHEGLASS_ENABLE, rest.join(path.delimiter)], ['1', '1', own.PATH]);
    assert.match(await run(path.join(wrapper, 'go'), ['version'], { env }), /^go version/);
  });
});
