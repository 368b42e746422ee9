import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import * as path from 'node:path';
import { discover, discoveryFolder, localTarget } from '../../../src/live';
import { cacheglass } from '../../bed/cli';
import { buildGo, GO_BUILD_TIMEOUT } from '../../bed/go';
import { Child } from '../../../dev/processes';
import { samples } from '../../bed/samples';
import { portOf, Watched } from './watched';

for (const [language, start] of Object.entries(samples)) {
  describe(`faults in the process of a ${language} operator`, () => {
    const bench = new Watched();
    const restart = async (env = {}) =>
      bench.replace(await start({ namespace: bench.subject.namespace, env }));

    before(async function () {
      this.timeout(GO_BUILD_TIMEOUT);
      if (language === 'Go') await buildGo('operator');
      const subject = await start();
      await bench.watch(subject, localTarget(subject.announcement));
    });
    after(() => bench.close());

    it('is frozen: the sidebar says so and keeps its rows, and catches up', async () => {
      const shown = await bench.shownMaps();
      bench.subject.operator.signal('SIGSTOP');
      try {
        await bench.api.apply(bench.manifest('ConfigMap', 'while-frozen'));
        await bench.says(/^not responding · \d+ s old[^]*breakpoint[^]*keeps trying/);
        assert.deepEqual(await bench.shownMaps(), shown);
      } finally {
        bench.subject.operator.signal('SIGCONT');
      }
      await bench.recovers();
    });

    it('is killed in the middle of changes, and restarted on another port', async () => {
      const { operator, announcement } = bench.subject;
      const killed = bench.reconciles('before-the-kill').then(() => operator.stop());
      for (let round = 0; operator.alive; round++)
        await bench.api.apply(
          bench.manifest('ConfigMap', `busy-${round % 5}`, { data: { round: `${round}` } }),
        );
      await killed;
      await bench.says(/^disconnected · \d+ s old[^]*is not running/);
      assert.match((await bench.shownMaps()).join(), /witness version/);
      await bench.api.delete(bench.manifest('ConfigMap', 'while-frozen'));
      await restart();
      assert.notEqual(bench.subject.announcement.url, announcement.url);
      await bench.recovers();
    });

    it('finds its port taken: it says so, and the sidebar finds it on another', async () => {
      const squatter = createServer((socket) => socket.destroy());
      await once(squatter.listen(0, '127.0.0.1'), 'listening');
      const { port } = squatter.address() as AddressInfo;
      try {
        await bench.subject.operator.stop();
        await restart({ CACHEGLASS_PORT: `${port}` });
        const { operator, announcement } = bench.subject;
        await bench.recovers();
        assert.match(
          operator.output,
          new RegExp(`[Pp]ort ${port} is taken, so the probe listens on ${announcement.url} instead`),
        );
      } finally {
        squatter.close();
      }
    });

    it('leaves a stale discovery file, whose pid and port others then reuse', async () => {
      const { operator, announcement } = bench.subject;
      const fileOf = (pid: number) => path.join(discoveryFolder(), `${pid}.json`);
      const listed = async () => (await discover()).map(({ instance }) => instance);
      await operator.stop();
      assert.ok(existsSync(fileOf(operator.pid)));
      assert.ok(!(await listed()).includes(announcement.instance));

      // A pid cannot be asked for, so the file is given that of a living process.
      const heir = new Child(process.execPath, ['-e', 'setInterval(() => {}, 1000)']);
      const stranger = await start({
        env: { CACHEGLASS_NAME: 'stranger', CACHEGLASS_PORT: `${portOf(announcement)}` },
      });
      try {
        assert.equal(stranger.announcement.url, announcement.url);
        writeFileSync(fileOf(heir.pid), JSON.stringify({ ...announcement, pid: heir.pid }));
        assert.ok((await listed()).includes(stranger.announcement.instance));
        assert.ok(!(await listed()).includes(announcement.instance));
        const { code, stderr } = await cacheglass(['status', heir.pid]);
        assert.deepEqual([code, heir.alive], [2, true]);
        assert.match(stderr, new RegExp(`Could not .*${heir.pid}`));
        await bench.says(/^disconnected[^]*is not running/);
      } finally {
        await Promise.all([heir.stop(), stranger.operator.stop()]);
      }
      await restart();
      await bench.recovers();
    });
  });
}
