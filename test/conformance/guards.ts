import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import * as path from 'node:path';
import { ErrorBody } from '../../src/protocol/common';
import { routes } from '../../src/protocol/routes';
import { rawRequest, rawSocket } from './raw';
import type { Bench } from './subject';

export function describeGuards(bench: Bench): void {
  const send = (route: string, options?: Parameters<typeof rawRequest>[2]) =>
    rawRequest(bench.subject.announcement, `/v1/${route}`, options);

  async function refused(status: number, code: string, ...request: Parameters<typeof send>) {
    const answer = await send(...request);
    const label = JSON.stringify(request).slice(0, 200);
    assert.equal(answer.status, status, label);
    assert.equal(ErrorBody.parse(JSON.parse(answer.body)).error.code, code, label);
    assert.equal(answer.headers['access-control-allow-origin'], undefined);
  }

  it('announces a loopback address, in a file that only its user can read', () => {
    const { url, pid } = bench.subject.announcement;
    assert.equal(new URL(url).hostname, '127.0.0.1');
    const { mode } = statSync(path.join(process.env.CACHEGLASS_DISCOVERY_DIR!, `${pid}.json`));
    assert.equal(mode & 0o777, process.platform === 'win32' ? 0o666 : 0o600);
  });

  it('refuses every route without the token', async () => {
    for (const route of [...Object.keys(routes), 'events', 'no-such-route']) {
      await refused(401, 'unauthorized', route, { headers: { authorization: undefined } });
    }
  });

  it('refuses a wrong token, and the right one in the wrong place', async () => {
    const { token } = bench.subject.announcement;
    for (const authorization of [
      'Bearer',
      'Bearer wrong',
      `Bearer ${token}x`,
      `Bearer ${token.slice(0, -1)}`,
      token,
      `Basic ${token}`,
    ]) {
      await refused(401, 'unauthorized', 'state', { headers: { authorization } });
    }
    await refused(401, 'unauthorized', `state?token=${token}`, { headers: { authorization: undefined } });
  });

  it('refuses a foreign Host, and accepts a forwarded port', async () => {
    for (const host of ['example.test', 'localhost.example.test', '127.0.0.1.example.test:80']) {
      await refused(403, 'forbidden', 'state', { headers: { host } });
    }
    for (const host of ['localhost:1234', '127.0.0.1:1', '[::1]:1234']) {
      assert.equal((await send('info', { headers: { host } })).status, 200, host);
    }
  });

  it('refuses requests from web pages', async () => {
    for (const origin of ['https://example.test', 'null', 'http://localhost:3000']) {
      await refused(403, 'forbidden', 'state', { headers: { origin } });
    }
  });

  it('refuses every method but GET', async () => {
    for (const method of ['POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS']) {
      await refused(405, 'method-not-allowed', 'state', { method });
    }
  });

  it('keeps each guard on every route, the event stream included', async () => {
    for (const route of [...Object.keys(routes), 'events']) {
      await refused(401, 'unauthorized', route, { headers: { authorization: 'Bearer wrong' } });
      await refused(403, 'forbidden', route, { headers: { host: 'example.test' } });
      await refused(403, 'forbidden', route, { headers: { origin: 'https://example.test' } });
      await refused(405, 'method-not-allowed', route, { method: 'POST' });
    }
  });

  it('refuses requests past the limits', async () => {
    await refused(414, 'too-long', `objects?contains=${'x'.repeat(9000)}`);
    const source = encodeURIComponent(bench.maps);
    const index = (await bench.source(bench.maps)).indexes.find(({ name }) => name.endsWith('by-team'))!.name;
    for (const counted of [
      'objects?limit',
      'history?limit',
      `namespaces?source=${source}&limit`,
      `primaries?controller=${bench.controller}&limit`,
      `index?source=${source}&index=${encodeURIComponent(index)}&members`,
    ]) {
      assert.equal((await send(`${counted}=5000`)).status, 200, counted);
      await refused(400, 'bad-request', `${counted}=5001`);
    }
    assert.equal((await send('info', { headers: { 'x-padding': 'x'.repeat(30_000) } })).status, 431);
  });

  it('names what is wrong with a query', async () => {
    for (const route of [
      'objects?limit=-1',
      'objects?limit=ten',
      'objects?layer=other',
      'objects?contains=%zz',
      'object',
      'history?after=x',
    ]) {
      await refused(400, 'bad-request', route);
    }
    await refused(400, 'invalid-selector', 'objects?labelSelector=a%20b');
    const maps = encodeURIComponent(bench.maps);
    for (const route of [
      'no-such-route',
      'objects?source=none',
      'primaries?controller=none',
      `index?source=${maps}&index=none`,
    ]) {
      await refused(404, 'not-found', route);
    }
  });

  it('goes on serving after bytes that are not HTTP', async () => {
    for (const sent of [
      '\r\n\r\n',
      'GET\r\n\r\n',
      'GET / HTTP/1.1\r\nno colon\r\n\r\n',
      Buffer.alloc(100_000, 0xff),
    ]) {
      const socket = await rawSocket(bench.subject.announcement, sent);
      await new Promise((resolve) => socket.end().resume().on('close', resolve));
    }
    assert.equal((await send('state')).status, 200);
  });
}
