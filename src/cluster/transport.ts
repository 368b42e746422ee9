// The one place where a request to an API server is made.
import { setMaxListeners } from 'node:events';
import * as http from 'node:http';
import * as https from 'node:https';
import { isIP } from 'node:net';
import type { Duplex } from 'node:stream';
import * as tls from 'node:tls';
import { messageOf } from '../model/errors';
import type { Credentials } from './credentials';
import type { KubeContext } from './kubeconfig';
import { hostOf, portOf, proxyFor } from './proxy';

export const TIMEOUT_MS = 20_000;
const MAX_ANSWER_BYTES = 256 << 20;

export interface Answer {
  status: number;
  headers: http.IncomingHttpHeaders;
  body: string;
  /** The connection, after a 101. */
  socket?: Duplex;
}

export interface GetRequest {
  /** With its query. */
  path: string;
  headers: http.OutgoingHttpHeaders;
  signal?: AbortSignal;
}

/** No answer came. */
export class UnreachableError extends Error {
  constructor(
    message: string,
    /** The connection was dropped, as an idle one is, so another may work. */
    readonly dropped = false,
  ) {
    super(message);
  }
}

/** Sends GET requests, and nothing else, to the server of one context. */
export class Transport {
  private readonly url: URL;
  /** It keeps connections apart by their certificates. */
  private readonly direct: http.Agent;

  constructor(
    private readonly context: KubeContext,
    private readonly timeoutMs = TIMEOUT_MS,
  ) {
    this.url = new URL(context.server);
    this.direct = new (this.url.protocol === 'https:' ? https : http).Agent({
      keepAlive: true,
      timeout: 30_000,
    });
  }

  async get({ path, headers, signal }: GetRequest, credentials: Credentials): Promise<Answer> {
    const { url, context, timeoutMs } = this;
    const proxy = proxyFor(url, context.cluster['proxy-url']);
    const stop = new AbortController();
    const trust = {
      ca: credentials.ca ?? systemAuthorities(),
      rejectUnauthorized: !context.cluster['insecure-skip-tls-verify'],
      // Go trusts each certificate that it is given, whether or not it is a root.
      allowPartialTrustChain: true,
    };
    const agent = proxy ? await proxyAgent(proxy, url, { ...trust, signal: stop.signal }) : this.direct;
    const name = context.cluster['tls-server-name'] ?? hostOf(url);
    const options: https.RequestOptions = {
      agent,
      protocol: url.protocol,
      host: hostOf(url),
      port: portOf(url),
      path: url.pathname.replace(/\/$/, '') + path,
      headers: { host: url.host, 'user-agent': 'cacheglass', ...headers, ...credentials.headers },
      signal: stop.signal,
      ...trust,
      cert: credentials.cert,
      key: credentials.key,
      servername: isIP(name) ? '' : name,
      checkServerIdentity: (_, certificate) => tls.checkServerIdentity(name, certificate),
    };
    signal?.throwIfAborted();
    const cancel = () => stop.abort();
    // One comparison sends many requests at once, and Node would warn of a leak.
    if (signal) setMaxListeners(0, signal);
    signal?.addEventListener('abort', cancel);
    const timer = setTimeout(() => stop.abort(new Error(`no answer in ${timeoutMs / 1000} s`)), timeoutMs);
    try {
      return await exchange(options, stop, () => timer.refresh());
    } catch (error) {
      stop.abort();
      signal?.throwIfAborted();
      const way = proxy ? ` through the proxy ${proxy.host}` : '';
      const { code } = error as NodeJS.ErrnoException;
      const problem = `The request to ${context.server}${way} failed (${messageOf(error).trim() || code}).`;
      throw new UnreachableError(problem, code === 'ECONNRESET' || code === 'EPIPE');
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', cancel);
    }
  }
}

function exchange(options: https.RequestOptions, stop: AbortController, onData: () => void): Promise<Answer> {
  return new Promise((resolve, reject) => {
    stop.signal.addEventListener('abort', () => reject(stop.signal.reason as Error));
    // VS Code replaces the agent of whatever goes through https.request or fetch, and with it the kubeconfig's
    // certificates and proxy. It leaves the class alone.
    const request = new http.ClientRequest(options);
    request.on('error', reject);
    // The agent would pass the proxy's refusal on as if it were the API server's.
    request.on('proxyConnect', ({ statusCode }: { statusCode: number }) => {
      if (statusCode !== 200) reject(new Error(`the proxy answered ${statusCode}`));
    });
    request.on('upgrade', ({ headers }, socket, head) => {
      socket.setTimeout(0).setNoDelay().unshift(head);
      resolve({ status: 101, headers, body: '', socket });
    });
    request.on('response', (response) => {
      const chunks: Buffer[] = [];
      let size = 0;
      response.on('error', reject).on('data', (chunk: Buffer) => {
        onData();
        chunks.push(chunk);
        if ((size += chunk.length) > MAX_ANSWER_BYTES) stop.abort(new Error('the answer is over 256 MB'));
      });
      response.on('end', () => {
        const { statusCode: status = 0, headers } = response;
        resolve({ status, headers, body: Buffer.concat(chunks).toString() });
      });
    });
    request.end();
  });
}

async function proxyAgent(proxy: URL, server: URL, options: object): Promise<http.Agent> {
  let agent;
  if (proxy.protocol.startsWith('socks')) {
    const { SocksProxyAgent } = await import('socks-proxy-agent');
    // Go leaves the name for the proxy to resolve, under either scheme.
    agent = new SocksProxyAgent(proxy.href.replace(/^socks5:/, 'socks5h:'), { timeout: TIMEOUT_MS });
  } else if (server.protocol === 'https:') {
    agent = new (await import('https-proxy-agent')).HttpsProxyAgent(proxy, options);
  } else agent = new (await import('http-proxy-agent')).HttpProxyAgent(proxy, options);
  // Otherwise it guesses the protocol from the call stack.
  agent.protocol = server.protocol;
  return agent;
}

/** kubectl trusts what the system does. Node can read that store from 22.15, and has only its own list before. */
function systemAuthorities(): string[] | undefined {
  const { getCACertificates } = tls as { getCACertificates?: (type: string) => string[] };
  return getCACertificates && [...getCACertificates('default'), ...getCACertificates('system')];
}
