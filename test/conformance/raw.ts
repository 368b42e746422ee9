import { once } from 'node:events';
import * as http from 'node:http';
import { connect, type Socket } from 'node:net';
import { text } from 'node:stream/consumers';
import type { Announcement } from '../../src/protocol/routes';

export interface RawAnswer {
  status: number;
  headers: http.IncomingHttpHeaders;
  body: string;
}

/** One request on its own connection, with nothing checked. A header that is undefined is left out. */
export async function rawRequest(
  { url, token }: Announcement,
  path: string,
  { method = 'GET', headers = {} as Record<string, string | undefined> } = {},
): Promise<RawAnswer> {
  const given = Object.entries({ authorization: `Bearer ${token}`, ...headers }).filter(([, value]) => value);
  const request = http.request(url, { path, method, headers: Object.fromEntries(given), agent: false }).end();
  const [response] = (await once(request, 'response')) as [http.IncomingMessage];
  return { status: response.statusCode!, headers: response.headers, body: await text(response) };
}

/** Sends this text to the probe, and reads nothing until the caller does. */
export async function rawSocket({ url }: Announcement, sent: string | Buffer): Promise<Socket> {
  const { hostname, port } = new URL(url);
  const socket = connect(Number(port), hostname).on('error', () => socket.destroy());
  await once(socket, 'connect');
  socket.write(sent);
  return socket;
}

export function requestText({ token }: Announcement, path: string): string {
  return `GET ${path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer ${token}\r\n\r\n`;
}
