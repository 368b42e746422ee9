import assert from 'node:assert/strict';
import { appendFileSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { attach, localTarget } from '../../../src/live';
import { readVerdicts } from '../../../src/live/verdicts';
import { Diagnoser } from '../../../src/rules/engine/live';
import { eventually } from '../../../dev/eventually';
import { announcementOf, javaProgram } from '../../../dev/java';
import { Lamps } from '../../bed/lamps';
import { Child, freePort, temporaryFolder } from '../../../dev/processes';

const METHOD =
  'lamps.LampReconciler.reconcile(lamps.Lamp,io.javaoperatorsdk.operator.api.reconciler.Context)';

describe('an operator that a real debugger holds at a breakpoint', () => {
  let lamps, jdb, session, commands;

  after(async () => {
    session?.close();
    await Promise.all([jdb?.stop(), lamps?.stop()]);
  });

  it('shows as not responding, keeps its state, and recovers with no finding', async () => {
    lamps = await Lamps.prepare();
    const address = `127.0.0.1:${await freePort()}`;
    const jvmArgs = [`-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,address=${address}`];
    session = await attach(localTarget(await announcementOf(await lamps.start({ jvmArgs }))));
    const diagnoser = new Diagnoser(session);
    commands = path.join(temporaryFolder('jdb'), 'commands');
    writeFileSync(commands, `stop in ${METHOD}\n`);
    jdb = new Child('sh', ['-c', 'tail -f "$0" | "$1" -attach "$2"', commands, javaProgram('jdb'), address]);
    await eventually(() => assert.match(jdb.output, /Set breakpoint/));
    assert.deepEqual(await diagnoser.diagnose(), []);

    await lamps.light('desk');
    await eventually(() => assert.match(jdb.output, /Breakpoint hit/));
    await eventually(() => assert.equal(session.status.kind, 'notResponding'));
    assert.equal(session.state.controllers[0].name, 'lamp-reconciler');

    appendFileSync(commands, `clear ${METHOD}\ncont\n`);
    await eventually(() => assert.equal(session.status.kind, 'live'));
    assert.deepEqual(await diagnoser.diagnose(), []);
    await lamps.light('floor');
    await lamps.expectCached(session, ['desk', 'floor']);
    assert.deepEqual(await diagnoser.diagnose(), []);
  });

  it('is not stuck while the debugger holds only the thread of a run', async () => {
    appendFileSync(commands, `stop thread in ${METHOD}\n`);
    await eventually(() => assert.equal(jdb.output.match(/Set breakpoint/g).length, 2));
    await lamps.light('wall');
    const diagnoser = new Diagnoser(session);
    const found: string[] = [];
    await eventually(async () => {
      found.push(...(await diagnoser.diagnose()).map(({ message }) => message));
      const verdicts = await readVerdicts(session);
      const all = await verdicts.all(verdicts.state.controllers[0]);
      assert.ok(all.some(({ verdict }) => verdict.summary === 'working: at a breakpoint'));
    }, 90_000);
    assert.deepEqual([...found, ...(await diagnoser.diagnose())], []);
  });
});
