import assert from 'node:assert/strict';
import { attach, type Session, urlTarget } from '../../../src/live';
import { eventually } from '../../../dev/eventually';
import { changedEvent, fakeProbe, NO_HISTORY, TOKEN } from './fake-probe';

const AN_HOUR = 3_600_000;

/** The second regular round is an hour away, so any copy after the first is one that was made up for. */
describe('the last state, on a link that comes and goes (fake)', () => {
  let probe: Awaited<ReturnType<typeof fakeProbe>>, session: Session;
  let copies: number, streams: number, beats: number;

  /** Only the copy asks for the history here. */
  async function start(answerCopy: (response, nth: number) => void) {
    copies = streams = beats = 0;
    probe = await fakeProbe({
      history: (_, response) => answerCopy(response, ++copies),
      events(_, response) {
        streams++;
        const timer = setInterval(() => response.write(changedEvent({ now: ++beats })), 5);
        response.on('close', () => clearInterval(timer));
      },
    });
    session = await attach(urlTarget(probe.url, TOKEN), { firstRetryMs: 5, maxRetryMs: 20, copyMs: AN_HOUR });
    await eventually(() => assert.ok(copies > 0));
  }

  async function afterSomeHeartbeats() {
    const from = beats;
    await eventually(() => assert.ok(beats > from + 20 && session.status.kind === 'live'));
  }

  afterEach(() => {
    session.close();
    probe.close();
  });

  it('is copied once the operator is back, however many copies were cut short', async () => {
    await start((response, nth) => {
      if (nth > 3) return response.end(JSON.stringify({ ...NO_HISTORY, lost: 7 }));
      response.writeHead(200).write('{', () => probe.dropConnections());
    });
    await eventually(() => assert.equal(copies, 4), 10_000);
    await afterSomeHeartbeats();
    probe.close();
    await eventually(() => assert.equal(session.status.kind, 'disconnected'));
    assert.equal((await session.read('history', {})).lost, 7);
  });

  it('is not copied again for each reconnect', async () => {
    await start((response) => response.end(JSON.stringify(NO_HISTORY)));
    for (let cuts = 1; cuts <= 3; cuts++) {
      await afterSomeHeartbeats();
      probe.dropConnections();
      await eventually(() => assert.ok(streams > cuts));
    }
    await afterSomeHeartbeats();
    assert.equal(copies, 1);
  });

  it('waits for the next round when the copy fails and the link holds', async () => {
    await start((response) => response.end('nonsense'));
    await afterSomeHeartbeats();
    assert.equal(copies, 1);
  });
});
