import { randomBytes } from 'node:crypto';
import type { Duplex } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { allowLoginRetry, credentialsFor } from './credentials';
import type { KubeContext } from './kubeconfig';
import { type Answer, type GetRequest, Transport, UnreachableError } from './transport';

const PAGE_SIZE = 500;
/** As in client-go. */
const MAX_RETRIES = 10;
const MAX_WAITING_S = 20;

/** The API server said no. */
export class ApiError extends Error {
  constructor(
    readonly code: number,
    message: string,
  ) {
    super(message);
  }
}

export interface GetOptions {
  query?: Record<string, string | undefined>;
  accept?: string;
  signal?: AbortSignal;
}

export interface Page<T> {
  items: T[];
  /** Of the list: where the server's history stands. */
  resourceVersion: string;
}

/** Reads from the API server of one context. Every failure but a cancellation is an error with a plain sentence. */
export class ApiReader {
  /** A request has failed in a way that a changed kubeconfig may cure: a new login, or another address. */
  outdated = false;
  private readonly transport: Transport;

  constructor(
    readonly context: KubeContext,
    timeoutMs?: number,
  ) {
    this.transport = new Transport(context, timeoutMs);
  }

  /** For when the user asks for the cluster: a credential plugin that failed or was cancelled may run again. */
  allowLoginRetry(): void {
    allowLoginRetry(this.context);
  }

  async json<T>(path: string, { query, accept = 'application/json', signal }: GetOptions = {}): Promise<T> {
    const { body } = await this.send({ path: withQuery(path, query), headers: { accept }, signal }, 200);
    try {
      return JSON.parse(body) as T;
    } catch {
      throw this.notKubernetes(path);
    }
  }

  /** Stop iterating to stop listing. */
  async *pages<T>(path: string, options: GetOptions = {}): AsyncGenerator<Page<T>> {
    let next: string | undefined;
    do {
      const query = { limit: String(PAGE_SIZE), ...options.query, continue: next };
      type List = { metadata?: { resourceVersion: string; continue?: string }; items?: T[] | null };
      const list: List | null = await this.json(path, { ...options, query });
      if (!list?.metadata || list.items === undefined) throw this.notKubernetes(path);
      yield { items: list.items ?? [], resourceVersion: list.metadata.resourceVersion };
      next = list.metadata.continue;
    } while (next);
  }

  async items<T>(path: string, options?: GetOptions): Promise<T[]> {
    const all: T[][] = [];
    for await (const { items } of this.pages<T>(path, options)) all.push(items);
    return all.flat();
  }

  /** Makes the opening handshake, and gives the connection on which the frames follow. */
  async webSocket(path: string, protocol: string, { query, signal }: GetOptions = {}): Promise<Duplex> {
    const headers = {
      connection: 'Upgrade',
      upgrade: 'websocket',
      'sec-websocket-version': '13',
      'sec-websocket-key': randomBytes(16).toString('base64'),
      'sec-websocket-protocol': protocol,
    };
    return (await this.send({ path: withQuery(path, query), headers, signal }, 101)).socket!;
  }

  private async send(request: GetRequest, expected: number): Promise<Answer> {
    try {
      return await this.sendWithRetries(request, expected);
    } catch (error) {
      if (request.signal?.aborted) {
        if ((request.signal.reason as Error).name !== 'TimeoutError') throw error;
        throw new UnreachableError(`${this.context.server} did not answer in time.`);
      }
      this.outdated ||= !(error instanceof ApiError) || error.code === 401;
      throw error;
    }
  }

  private async sendWithRetries(request: GetRequest, expected: number): Promise<Answer> {
    const { signal } = request;
    let [waited, renewed] = [0, false];
    for (let retries = 0; ; retries++) {
      const credentials = await credentialsFor(this.context, signal);
      const answer = await this.transport.get(request, credentials).catch((error: unknown) => {
        if (retries === 0 && error instanceof UnreachableError && error.dropped) return undefined;
        throw error;
      });
      if (!answer) continue;
      if (answer.status === expected) return answer;
      answer.socket?.destroy();
      const error = new ApiError(answer.status, this.describe(answer));
      if (answer.status === 401 && credentials.refused?.(error) && !renewed) {
        renewed = true;
        continue;
      }
      const seconds = retryAfter(answer, retries);
      if (seconds === undefined || retries >= MAX_RETRIES || (waited += seconds) > MAX_WAITING_S) throw error;
      await sleep(seconds * 1000, undefined, { signal });
    }
  }

  private describe({ status, body }: Answer): string {
    const { name, server, user } = this.context;
    if (status === 401) {
      const advice = user['auth-provider'] ? 'Run any kubectl command to refresh them' : 'Log in again';
      return `The cluster refused the credentials of context "${name}". ${advice}.`;
    }
    if (status === 410) return 'The list expired on the API server before it was read to its end (HTTP 410).';
    if (status === 429) return `${server} is too busy, and kept refusing the request (HTTP 429).`;
    const said = statusMessage(body)?.replace(/\.?$/, '.');
    if (status === 403 && said) return `The cluster refused a request of context "${name}": ${said}`;
    return `${server} answered HTTP ${status}${said ? `: ${said}` : '.'}`;
  }

  private notKubernetes(path: string): Error {
    return new Error(
      `The answer of ${this.context.server} for ${path} is not that of a Kubernetes API server.`,
    );
  }
}

export function undefinedIfNotFound(error: unknown): undefined {
  if (error instanceof ApiError && error.code === 404) return undefined;
  throw error;
}

/** Names come from users and probes, and must stay one part of the path. */
export function segment(text: string): string {
  if (/^\.{0,2}$/.test(text)) throw new Error(`"${text}" is not a Kubernetes name.`);
  return encodeURIComponent(text);
}

function withQuery(path: string, query: GetOptions['query'] = {}): string {
  const given = Object.entries(query).filter((entry): entry is [string, string] => !!entry[1]);
  return given.length > 0 ? `${path}?${new URLSearchParams(given).toString()}` : path;
}

/** In seconds. A 429 that names no time, as a gateway's may not, is tried once more. */
function retryAfter({ status, headers }: Answer, retries: number): number | undefined {
  if (status !== 429 && status < 500) return undefined;
  if (/^\d+$/.test(headers['retry-after'] ?? '')) return Number(headers['retry-after']);
  return status === 429 && retries === 0 ? 1 : undefined;
}

function statusMessage(body: string): string | undefined {
  try {
    const { message } = JSON.parse(body) as { message?: unknown };
    return typeof message === 'string' ? message.slice(0, 1000) : undefined;
  } catch {
    return undefined;
  }
}
