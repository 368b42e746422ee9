import { once } from 'node:events';
import * as http from 'node:http';
import type { AddressInfo } from 'node:net';

export const TOKEN = 'fake-token';
export const NO_HISTORY = { items: [], oldest: 1, latest: 0, more: false, lost: 0 };

type Handler = (request: http.IncomingMessage, response: http.ServerResponse) => void;

/** A fake endpoint, for the faults that a real probe never commits. Routes without a handler behave. */
export async function fakeProbe(handlers: Record<string, Handler> = {}, instance = 'one') {
  const json =
    (value: unknown): Handler =>
    (_, response) =>
      response.end(JSON.stringify(value));
  const healthy: Record<string, Handler> = {
    info: json({
      protocol: 1,
      instance,
      name: 'fake',
      probe: { language: 'none', version: '0', startedAt: 0, late: false },
      process: { pid: process.pid, runtime: 'none' },
      capabilities: [],
    }),
    state: json({ now: 0, controllers: [], sources: [] }),
    history: json(NO_HISTORY),
    events(_, response) {
      const beat = () => response.write(changedEvent({ instance }));
      const timer = setInterval(beat, 20);
      response.on('close', () => clearInterval(timer));
    },
  };
  const server = http.createServer((request, response) => {
    const route = new URL(request.url!, 'http://127.0.0.1').pathname.replace('/v1/', '');
    (handlers[route] ?? healthy[route]!)(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    dropConnections: () => server.closeAllConnections(),
    close: () => server.close().closeAllConnections(),
  };
}

export function changedEvent(fields: object = {}): string {
  const changed = {
    instance: 'one',
    now: 0,
    sources: [],
    controllers: [],
    state: false,
    history: 0,
    ...fields,
  };
  return `event: changed\ndata: ${JSON.stringify(changed)}\n\n`;
}

/** Writes for as long as the client reads. */
export const endless: Handler = (_, response) => {
  const chunk = 'x'.repeat(1 << 20);
  const pour = () => void (!response.destroyed && response.write(chunk, pour));
  response.write('data: ');
  pour();
};
