import assert from 'node:assert/strict';
import { connect, discover, ProbeClient } from '../../../src/live';
import { listOperatorJvms, pidTarget, stopProbe } from '../../../src/live/jvm';
import { macosProcesses } from '../../../src/live/jvm/macos';
import { Lamps } from '../../bed/lamps';
import { Child, temporaryFolder } from '../../../dev/processes';

describe('a JVM that is already running', () => {
  const usualFolder = process.env.CACHEGLASS_DISCOVERY_DIR;
  let lamps, operator;

  before(async () => {
    // The folder goes to the agent among options that commas divide.
    process.env.CACHEGLASS_DISCOVERY_DIR = temporaryFolder('Doe, Jo,name=');
    lamps = await Lamps.prepare();
    operator = await lamps.start({
      agent: false,
      env: { CACHEGLASS_DISCOVERY_DIR: temporaryFolder('elsewhere') },
    });
  });

  after(() => {
    process.env.CACHEGLASS_DISCOVERY_DIR = usualFolder;
    return lamps?.stop();
  });

  it('is listed, untouched', async () => {
    assert.equal((await listOperatorJvms()).find(({ pid }) => pid === operator.pid)?.name, 'LampOperator');
    assert.ok(!(await discover()).some(({ pid }) => pid === operator.pid));
  });

  it("is listed by the reader for macOS too, on this system's ps and lsof", async () => {
    const listed = await listOperatorJvms(macosProcesses);
    assert.equal(listed.find(({ pid }) => pid === operator.pid)?.name, 'LampOperator');
  });

  it('takes the agent with no primaries, twice, gives it up, and takes it again', async () => {
    const [target] = await Promise.all([pidTarget(operator.pid), pidTarget(operator.pid)]);
    const first = await connect(target);
    await lamps.expectCached(first.client, []);
    const again = await connect(await pidTarget(operator.pid));
    assert.equal(again.info.instance, first.info.instance);
    const endpoint = await target.resolve();
    for (const connection of [first, again]) connection.close();

    await stopProbe(operator.pid);
    await assert.rejects(new ProbeClient(endpoint).read('info', {}), /Nothing listens/);
    await lamps.light('desk');

    const later = await connect(await pidTarget(operator.pid));
    await lamps.expectCached(later.client, ['desk']);
    later.close();
  });

  it('is told apart from a program that the attach signal would end', async () => {
    const sleeper = new Child('sleep', ['600']);
    await assert.rejects(pidTarget(sleeper.pid), /\(sleep\) is not a JVM/);
    assert.ok(sleeper.alive);
    await sleeper.stop();
  });
});
