import assert from 'node:assert/strict';
import { once } from 'node:events';
import { urlTarget } from '../../../src/live';
import { eventually } from '../../../dev/eventually';
import { buildGo, GO_BUILD_TIMEOUT } from '../../bed/go';
import { Relay } from '../../bed/relay';
import { samples } from '../../bed/samples';
import { rawSocket, requestText } from '../../conformance/raw';
import { endless, fakeProbe } from '../../unit/live/fake-probe';
import { portOf, Watched } from './watched';

for (const [language, start] of Object.entries(samples)) {
  describe(`faults between a ${language} operator and its clients`, () => {
    const bench = new Watched();
    let relay: Relay;

    before(async function () {
      this.timeout(GO_BUILD_TIMEOUT);
      if (language === 'Go') await buildGo('operator');
      const subject = await start();
      relay = await Relay.to(portOf(subject.announcement));
      await bench.watch(subject, urlTarget(`127.0.0.1:${relay.port}`, subject.announcement.token));
    });
    after(async () => {
      await bench.close();
      relay?.close();
    });

    it('follows a 1 MB object through its updates, and keeps little of them', async () => {
      for (const letter of 'abc') await bench.reconciles('large', letter.repeat(1_000_000));
      await bench.recovers();
      const { session } = bench.sidebar;
      const query = { source: bench.maps, key: bench.key('large') };
      assert.ok(JSON.stringify((await session.read('object', query)).body).includes('c'.repeat(1_000_000)));
      const history = JSON.stringify(await session.read('history', query));
      assert.match(history, /"path":"\/data\/text","before":"b+…","after":"c+…"/);
      assert.ok(history.length < 10_000);
    });

    it('drops clients that stop reading or sending, and no other notices', async () => {
      const { announcement } = bench.subject;
      await bench.reconciles('large', 'd'.repeat(1_000_000));
      const statuses = new Set<string>();
      const listening = bench.sidebar.session.onChange(() => statuses.add(bench.sidebar.session.status.kind));
      const large = `/v1/object?${new URLSearchParams({ source: bench.maps, key: bench.key('large') })}`;
      // Far more than the socket buffers hold, so that the probe's writes block.
      const deaf = await rawSocket(announcement, requestText(announcement, large).repeat(40));
      const mute = await rawSocket(announcement, 'GET /v1/sta');
      mute.resume();
      await bench.recovers();
      await eventually(() => {
        // A socket that does not read learns of its end only by writing.
        if (!deaf.destroyed) deaf.write('\r\n');
        assert.deepEqual([deaf.destroyed, mute.destroyed], [true, true]);
      });
      await bench.recovers();
      listening.dispose();
      assert.deepEqual([...statuses], ['live']);
    });

    it('stays live among a hundred clients, and says why it cannot come back until they leave', async () => {
      const { announcement } = bench.subject;
      const open = async () => {
        const socket = await rawSocket(announcement, requestText(announcement, '/v1/events'));
        await once(socket, 'data');
        return socket;
      };
      const crowd = await Promise.all(Array.from({ length: 100 }, open));
      try {
        await bench.recovers();
        await eventually(async () => {
          // The crowd has to take the place that the sidebar leaves.
          if (bench.sidebar.session.status.kind === 'live') relay.cut();
          crowd.push(await open());
          assert.match(await bench.sidebar.heading(), /^disconnected[^]*32 event streams/);
        });
        await bench.keepsReconciling();
      } finally {
        for (const socket of crowd) socket.destroy();
      }
      await bench.recovers();
    });

    const impostors: [string, Parameters<typeof fakeProbe>[0], RegExp][] = [
      [
        'serves a web page',
        { info: (_, response) => response.end('<html></html>') },
        /not in the Cacheglass protocol/,
      ],
      [
        'streams nonsense',
        { events: (_, response) => response.write('event: changed\ndata: [\n\n') },
        /"events" is not in/,
      ],
      ['streams an endless line', { events: endless }, /longer than 1 MB/],
    ];
    for (const [does, handlers, reason] of impostors) {
      it(`keeps its rows while a fake at the same address ${does}`, async () => {
        const impostor = await fakeProbe(handlers);
        const shown = await bench.shownMaps();
        try {
          relay.upstreamPort = portOf(impostor);
          relay.cut();
          await bench.says(reason);
          await bench.keepsReconciling();
          assert.deepEqual(await bench.shownMaps(), shown);
        } finally {
          relay.upstreamPort = portOf(bench.subject.announcement);
          impostor.close();
        }
        await bench.recovers();
      });
    }
  });
}
