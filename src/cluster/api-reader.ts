import type { KubeConfig } from '@kubernetes/client-node';
import * as http from 'node:http';
import * as https from 'node:https';
import { text } from 'node:stream/consumers';

const TIMEOUT_MS = 30_000;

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

/**
 * Sends GET requests, and nothing else, with a kubeconfig's credentials. The client's typed APIs cannot ask for
 * the metadata alone of an arbitrary kind, so only its authentication is used.
 */
export async function getJson<T>(
  config: KubeConfig,
  path: string,
  { query = {}, accept = 'application/json', signal }: GetOptions = {},
): Promise<T> {
  const url = new URL(config.getCurrentCluster()!.server.replace(/\/$/, '') + path);
  for (const [name, value] of Object.entries(query)) if (value) url.searchParams.set(name, value);
  const options: https.RequestOptions = { headers: { accept }, signal, timeout: TIMEOUT_MS };
  await config.applyToHTTPSOptions(options);
  const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
    const request = (url.protocol === 'http:' ? http : https).get(url, options, resolve).on('error', reject);
    request.on('timeout', () =>
      request.destroy(new Error(`${url.origin} did not answer in ${TIMEOUT_MS / 1000} s.`)),
    );
  });
  const body = await text(response);
  if (response.statusCode === 200) return JSON.parse(body) as T;
  const isStatus = response.headers['content-type']?.includes('json');
  const message = isStatus ? (JSON.parse(body) as { message?: string }).message : undefined;
  throw new ApiError(response.statusCode ?? 0, message ?? `HTTP ${response.statusCode} from ${url.origin}`);
}

export function undefinedIfNotFound(error: unknown): undefined {
  if (error instanceof ApiError && error.code === 404) return undefined;
  throw error;
}
