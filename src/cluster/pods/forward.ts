import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { AttachError } from '../../live/errors';
import { TIMEOUT_MS } from '../transport';
import type { NamespaceAccess } from './access';
import { tunnel } from './tunnel';

export interface Forward {
  url: string;
  close(): void;
}

/** Listens on loopback and carries each connection to a port of the pod. Resolves once something answers there. */
export async function forwardPort(access: NamespaceAccess, pod: string, port: number): Promise<Forward> {
  const sockets = new Set<Socket>();
  let refusal: unknown;
  let kubeletSays = '';

  async function carry(socket: Socket): Promise<void> {
    const closed = new AbortController();
    socket.on('close', () => closed.abort());
    const remote = await access.portForward(pod, port, closed.signal);
    tunnel(socket, remote, (message) => (kubeletSays = message.trim().slice(0, 500)));
  }

  const server = createServer({ noDelay: true }, (socket) => {
    sockets.add(socket);
    socket.on('close', () => sockets.delete(socket)).on('error', () => socket.destroy());
    carry(socket).catch((error: unknown) => {
      refusal = error;
      socket.destroy();
    });
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const local = (server.address() as AddressInfo).port;
  const close = () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };

  if (await answers(local)) return { url: `http://127.0.0.1:${local}`, close };
  close();
  if (refusal instanceof AttachError) throw refusal;
  throw new AttachError(
    'forward the port',
    `nothing answers on port ${port} of pod ${pod}${kubeletSays && ` (${kubeletSays})`}.`,
    "The probe listens once the operator has made a controller. If that is long past, check the port and the pod's log.",
  );
}

/** The client of a forward sees only a closed socket, so the first request is ours, and carries no token. */
function answers(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect(port, '127.0.0.1');
    socket.write(`GET /v1/info HTTP/1.1\r\nHost: 127.0.0.1:${port}\r\nConnection: close\r\n\r\n`);
    socket.setTimeout(TIMEOUT_MS + 1000);
    for (const event of ['data', 'timeout', 'error', 'close']) {
      socket.on(event, () => {
        resolve(event === 'data');
        socket.destroy();
      });
    }
  });
}
