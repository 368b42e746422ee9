import assert from 'node:assert/strict';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { attach, normaliseUrl, ProbeClient, urlTarget } from '../../../src/live';
import { eventually } from '../../../dev/eventually';
import { freePort } from '../../../dev/processes';
import { endless, fakeProbe, TOKEN } from './fake-probe';

describe('attaching to an endpoint that misbehaves (fake)', () => {
  const open: { close(): unknown }[] = [];
  const serve = async (handlers: Parameters<typeof fakeProbe>[0]) => {
    const probe = await fakeProbe(handlers);
    open.push(probe);
    return probe;
  };
  const attachTo = async (url: string, timing = {}) => {
    const session = await attach(urlTarget(url, TOKEN), { firstRetryMs: 10, maxRetryMs: 50, ...timing });
    open.push(session);
    return session;
  };
  afterEach(() => open.splice(0).forEach((each) => each.close()));

  it('says that nothing listens', async () => {
    await assert.rejects(attachTo(`http://127.0.0.1:${await freePort()}`), {
      step: 'connect',
      message: /Nothing listens there\. Check that the operator is running/,
    });
  });

  it('says that a web page is not a probe', async () => {
    const { url } = await serve({ info: (_, response) => response.end('<html>ok</html>') });
    await assert.rejects(attachTo(url), {
      step: 'connect',
      message: /not in the Cacheglass protocol.*metrics port/,
    });
  });

  it('says that the server does not speak HTTP', async () => {
    const server = createServer((socket) => socket.on('error', () => undefined).end('SSH-2.0\r\n'));
    open.push(server);
    await once(server.listen(0, '127.0.0.1'), 'listening');
    await assert.rejects(
      attachTo(`127.0.0.1:${(server.address() as AddressInfo).port}`),
      /does not speak HTTP/,
    );
  });

  it('does not take the token along a redirect', async () => {
    let reached = false;
    const elsewhere = await serve({ info: (_, response) => response.end(String((reached = true))) });
    const { url } = await serve({
      info: (_, response) => response.writeHead(307, { location: `${elsewhere.url}/v1/info` }).end(),
    });
    await assert.rejects(attachTo(url), /HTTP 307/);
    assert.equal(reached, false);
  });

  it('asks for an update when the protocol is newer', async () => {
    const healthy = new ProbeClient({ url: (await serve({})).url, token: TOKEN });
    open.push(healthy);
    const info = { ...(await healthy.read('info', {})), protocol: 2 };
    const { url } = await serve({ info: (_, response) => response.end(JSON.stringify(info)) });
    await assert.rejects(attachTo(url), /speaks protocol 2.*Update Cacheglass/);
  });

  it('refuses an endless answer', async () => {
    await assert.rejects(attachTo((await serve({ state: endless })).url), /longer than 64 MB/);
  });

  it('gives up on an answer that stops halfway', async () => {
    const { url } = await serve({ info: (_, response) => response.write('{') });
    await assert.rejects(attachTo(url, { abandonMs: 100 }), /No answer came.*breakpoint/);
  });

  it('ignores fields, values and history entries that it does not know', async () => {
    const state = { now: 0, controllers: [], sources: [], leadership: 'regent', novelty: 1 };
    const history = { items: [{ type: 'novel', seq: 1, at: 0 }], oldest: 1, latest: 1, more: false, lost: 0 };
    const { url } = await serve({
      state: (_, response) => response.end(JSON.stringify(state)),
      history: (_, response) => response.end(JSON.stringify(history)),
    });
    const session = await attachTo(url);
    assert.equal(session.state.leadership, 'unknown');
    assert.deepEqual((await session.read('history', {})).items, [{ type: 'other', seq: 1, at: 0 }]);
  });

  const streams: [string, typeof endless, string, RegExp][] = [
    ['an endless line', endless, 'disconnected', /longer than 1 MB/],
    [
      'nonsense',
      (_, response) => response.write('event: changed\ndata: [\n\n'),
      'disconnected',
      /not in the Cacheglass protocol/,
    ],
    ['nothing', (_, response) => response.flushHeaders(), 'notResponding', /breakpoint/],
  ];
  for (const [name, handler, kind, reason] of streams) {
    it(`reports a stream that sends ${name}, and recovers`, async () => {
      const handlers: Record<string, typeof endless> = { events: handler };
      const probe = await serve(handlers);
      const session = await attachTo(probe.url, kind === 'notResponding' ? { silenceMs: 100 } : {});
      await eventually(() => {
        assert.equal(session.status.kind, kind);
        assert.match('reason' in session.status ? session.status.reason : '', reason);
      });
      delete handlers.events;
      probe.dropConnections();
      await eventually(() => assert.equal(session.status.kind, 'live'));
    });
  }
});

describe("a probe's address", () => {
  it('has one spelling', () => {
    for (const text of ['127.0.0.1:7654', ' http://127.0.0.1:7654/ ', 'HTTP://127.0.0.1:7654/v1/info']) {
      assert.equal(normaliseUrl(text), 'http://127.0.0.1:7654');
    }
  });

  it('may not carry credentials or another scheme, nor its token a line break', () => {
    for (const text of ['http://me:pw@127.0.0.1:1', 'file:///etc/hosts', 'http://'])
      assert.throws(() => normaliseUrl(text), /not a probe's address/);
    assert.throws(() => urlTarget('127.0.0.1:1', 'a\r\nHost: b'), { step: 'authenticate' });
  });
});
