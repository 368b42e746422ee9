import { createParser } from 'eventsource-parser';
import * as http from 'node:http';
import * as https from 'node:https';
import { setTimeout as sleep } from 'node:timers/promises';
import { urlToHttpOptions } from 'node:url';
import type * as z from 'zod';
import { messageOf } from '../model/errors';
import { ErrorBody, PROTOCOL_VERSION } from '../protocol/common';
import { type Answer, Changed, type Query, type Route, routes } from '../protocol/routes';
import { ConnectionError, RefusedError } from './errors';
import type { Endpoint, Reader } from './session';

const MAX_ANSWER_CHARACTERS = 64 << 20;
const MAX_EVENT_CHARACTERS = 1 << 20;
const BUSY_RETRIES = 4;

export function isLoopback({ protocol, hostname }: URL): boolean {
  return protocol === 'http:' && ['127.0.0.1', 'localhost', '[::1]'].includes(hostname);
}

/** Speaks the protocol to one probe. It never follows a redirect, so the token goes nowhere else. */
export class ProbeClient implements Reader {
  private readonly transport: typeof http | typeof https;
  private readonly agent: http.Agent;

  constructor(
    private readonly endpoint: Endpoint,
    private readonly timeoutMs = 20_000,
    private readonly busyRetries = BUSY_RETRIES,
  ) {
    this.transport = new URL(endpoint.url).protocol === 'https:' ? https : http;
    this.agent = new this.transport.Agent({ keepAlive: true, maxSockets: 4 });
  }

  async read<R extends Route>(route: R, query: Query<R>): Promise<Answer<R>> {
    const schema: z.ZodType = routes[route].answer;
    for (let attempt = 0; ; attempt++) {
      const response = await this.get(route, query);
      const body = await readBody(response);
      if (response.statusCode === 200) return parse(schema, body, route) as Answer<R>;
      const busy = response.statusCode === 429 || response.statusCode === 503;
      if (!busy || attempt === this.busyRetries) throw refusal(response, body);
      await sleep(200 << attempt);
    }
  }

  /** Gives each `changed` event until the stream ends or fails. */
  async *changes(signal?: AbortSignal): AsyncGenerator<Changed> {
    const response = await this.get('events', {}, { signal, agent: false });
    if (response.statusCode !== 200) throw refusal(response, await readBody(response));
    response.setTimeout(0);
    yield* parseChanges(chunksOf(response));
  }

  close(): void {
    this.agent.destroy();
  }

  private get(
    route: string,
    query: object,
    options: http.RequestOptions = {},
  ): Promise<http.IncomingMessage> {
    const url = new URL(`${this.endpoint.url.replace(/\/$/, '')}/v${PROTOCOL_VERSION}/${route}`);
    for (const [name, value] of Object.entries(query)) {
      if (value !== undefined) url.searchParams.set(name, String(value));
    }
    const headers = { authorization: `Bearer ${this.endpoint.token}` };
    return new Promise((resolve, reject) => {
      const settings = { agent: this.agent, headers, timeout: this.timeoutMs, ...options };
      // VS Code replaces `get` with one that looks for a proxy and closes each connection. Loopback has no proxy.
      const request = isLoopback(url)
        ? new http.ClientRequest({ ...urlToHttpOptions(url), ...settings }).end()
        : this.transport.get(url, settings);
      const silence = () => new ConnectionError('timeout', `No answer came in ${this.timeoutMs / 1000} s.`);
      let response: http.IncomingMessage | undefined;
      request.on('response', (received) => resolve((response = received)));
      request.on('timeout', () => (response ?? request).destroy(silence()));
      request.on('error', (error: NodeJS.ErrnoException) => {
        // The probe may close an idle connection just as we reuse it.
        if (request.reusedSocket && error.code === 'ECONNRESET' && !response)
          resolve(this.get(route, query, options));
        else reject(asConnectionError(error));
      });
    });
  }
}

/** Reads server-sent events, however the text is cut into chunks. Events of other names are ignored. */
export async function* parseChanges(
  chunks: AsyncIterable<string> | Iterable<string>,
): AsyncGenerator<Changed> {
  const ready: string[] = [];
  let pending = 0;
  const parser = createParser({
    onEvent({ event, data }) {
      pending = 0;
      if (event === 'changed') ready.push(data);
    },
  });
  for await (const chunk of chunks) {
    pending += chunk.length;
    parser.feed(chunk);
    for (const data of ready.splice(0)) yield parse(Changed, data, 'events');
    if (pending > MAX_EVENT_CHARACTERS)
      throw new ConnectionError('nonsense', 'An event is longer than 1 MB.');
  }
}

async function* chunksOf(response: http.IncomingMessage): AsyncGenerator<string> {
  try {
    yield* response.setEncoding('utf8') as AsyncIterable<string>;
  } catch (error) {
    throw asConnectionError(error);
  }
}

async function readBody(response: http.IncomingMessage): Promise<string> {
  let body = '';
  for await (const chunk of chunksOf(response)) {
    body += chunk;
    if (body.length > MAX_ANSWER_CHARACTERS)
      throw new ConnectionError('nonsense', 'An answer is longer than 64 MB.');
  }
  return body;
}

function parse<T>(schema: z.ZodType<T>, text: string, route: string): T {
  const result = schema.safeParse(jsonOrUndefined(text));
  if (result.success) return result.data;
  const field = result.error.issues[0]?.path.join('.');
  throw new ConnectionError(
    'nonsense',
    `The answer to "${route}" is not in the Cacheglass protocol${field ? ` (at ${field})` : ''}.`,
  );
}

function jsonOrUndefined(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function refusal({ statusCode }: http.IncomingMessage, body: string): Error {
  const error = ErrorBody.safeParse(jsonOrUndefined(body)).data?.error;
  if (!error)
    return new ConnectionError(
      'nonsense',
      `It answered with HTTP ${statusCode}, not in the Cacheglass protocol.`,
    );
  if (statusCode === 401) return new ConnectionError('unauthorized', 'The probe refused the token.');
  if (statusCode === 403) return new ConnectionError('forbidden', error.message);
  return new RefusedError(error.code, error.message);
}

function asConnectionError(error: unknown): ConnectionError {
  if (error instanceof ConnectionError) return error;
  const { code = '' } = error as NodeJS.ErrnoException;
  if (code.startsWith('HPE_')) return new ConnectionError('nonsense', 'It does not speak HTTP.');
  if (code === 'ECONNREFUSED') return new ConnectionError('unreachable', 'Nothing listens there.');
  if (code === 'ECONNRESET') return new ConnectionError('unreachable', 'The connection was closed.');
  return new ConnectionError('unreachable', `${messageOf(error)}.`);
}
