import { messageOf } from '../model/errors';
import { PROTOCOL_VERSION } from '../protocol/common';
import type { Info } from '../protocol/state';
import { ProbeClient } from './client';
import { AttachError, ConnectionError } from './errors';
import type { Target } from './session';

export interface Connection {
  client: ProbeClient;
  info: Info;
  close(): void;
}

/** Reaches a target once and checks that it is a probe that we understand. Rejects with an `AttachError`. */
export async function connect(target: Target, timeoutMs?: number): Promise<Connection> {
  const endpoint = await target.resolve();
  const client = new ProbeClient(endpoint, timeoutMs);
  const close = () => {
    client.close();
    endpoint.close?.();
  };
  try {
    const info = await client.read('info', {});
    if (info.protocol !== PROTOCOL_VERSION) {
      throw new AttachError(
        'connect',
        `The probe speaks protocol ${info.protocol}, and this version of Cacheglass speaks ${PROTOCOL_VERSION}.`,
        'Update Cacheglass.',
      );
    }
    return { client, info, close };
  } catch (error) {
    close();
    throw asAttachError(error, endpoint.url);
  }
}

const advice: Record<ConnectionError['kind'], string> = {
  unreachable: 'Check that the operator is running with the probe, and that this is its port.',
  timeout: 'The operator may be paused at a breakpoint or frozen. Resume it and try again.',
  unauthorized:
    'Use the value of CACHEGLASS_TOKEN that the operator started with, or the token in its discovery file.',
  forbidden: 'The probe answers only on loopback: use 127.0.0.1, through a port-forward if need be.',
  nonsense: "Check that this is the probe's port, not the operator's health or metrics port.",
};

export function asAttachError(error: unknown, address: string): AttachError {
  if (error instanceof AttachError) return error;
  if (!(error instanceof ConnectionError)) {
    return new AttachError('read the state', `${address}: ${messageOf(error)}`, 'Try again.');
  }
  const step = error.kind === 'unauthorized' ? 'authenticate' : 'connect';
  return Object.assign(new AttachError(step, `${address}: ${error.message}`, advice[error.kind]), {
    cause: error,
  });
}
