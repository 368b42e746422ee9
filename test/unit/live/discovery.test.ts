import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { announcements, discover, localTarget } from '../../../src/live';
import { freePort, temporaryFolder } from '../../../dev/processes';
import { fakeProbe, TOKEN } from './fake-probe';

describe('discovery (fake probes)', () => {
  let folder: string;
  const probes: { close(): void }[] = [];
  beforeEach(() => void (folder = temporaryFolder()));
  afterEach(() => probes.splice(0).forEach((probe) => probe.close()));

  async function announce(fields: object = {}, instance = 'one') {
    const probe = await fakeProbe({}, instance);
    probes.push(probe);
    const announcement = {
      protocol: 1,
      instance,
      pid: process.pid,
      name: 'fake',
      url: probe.url,
      token: TOKEN,
      startedAt: 1,
      ...fields,
    };
    writeFileSync(path.join(folder, `${announcement.pid}.json`), JSON.stringify(announcement));
    return announcement;
  }

  it('lists a probe that answers as the instance that it announced', async () => {
    const announcement = await announce();
    assert.deepEqual(await discover(folder), [announcement]);
  });

  it('leaves out a process that has ended', async () => {
    await announce({ pid: spawnSync(process.execPath, ['-v']).pid });
    assert.deepEqual(await discover(folder), []);
  });

  it('leaves out a reused pid, whether its port is closed or reused too', async () => {
    await announce({ url: `http://127.0.0.1:${await freePort()}` });
    assert.deepEqual(await discover(folder), []);
    await announce({ instance: 'earlier' });
    assert.deepEqual(await discover(folder), []);
  });

  it('ignores broken files, a missing folder, and an address that is not loopback', async () => {
    await announce({ url: 'http://operator.invalid:1' });
    writeFileSync(path.join(folder, '1.json'), '{"pid":');
    assert.deepEqual(await announcements(folder), []);
    assert.deepEqual(await announcements(path.join(folder, 'absent')), []);
  });

  it('follows a new probe in the same process, but not another operator that got its pid', async () => {
    const target = localTarget(await announce({ cwd: '/billing' }), folder);
    await announce({ cwd: '/shipping', name: 'shipping', startedAt: 2 }, 'stranger');
    await assert.rejects(target.resolve(), { step: 'find the operator' });
    const again = await announce({ cwd: '/billing', name: 'renamed', startedAt: 3 }, 'again');
    assert.equal((await target.resolve()).url, again.url);
  });

  it('follows a restart, and does not mistake a replica that ran beside it for one', async () => {
    const first = await announce();
    await announce({ pid: process.ppid, startedAt: 2 }, 'replica');
    const target = localTarget(first, folder);
    assert.equal((await target.resolve()).url, first.url);
    rmSync(path.join(folder, `${first.pid}.json`));
    await assert.rejects(target.resolve(), { step: 'find the operator' });
    const restarted = await announce({ pid: process.ppid, startedAt: 3 }, 'restarted');
    assert.equal((await target.resolve()).url, restarted.url);
  });
});
