export type AttachStep =
  | 'find the operator'
  | 'load the agent'
  | 'forward the port'
  | 'connect'
  | 'authenticate'
  | 'read the state'
  | 'open the recording';

/** Names the step that failed and what to do about it. */
export class AttachError extends Error {
  constructor(
    readonly step: AttachStep,
    readonly problem: string,
    readonly advice: string,
  ) {
    super(`Could not ${step}: ${problem} ${advice}`);
  }
}

/** The probe understood a question and refused it, as it does a malformed selector or an unknown source. */
export class RefusedError extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

/** Whether the probe refused only for now. */
export function isPassing(error: unknown): boolean {
  return error instanceof RefusedError && ['busy', 'no-controller'].includes(error.code);
}

/** The operator is out of reach or the recording is cut off, and this was not read before. */
export class NotKeptError extends Error {
  constructor() {
    super('This was not read while the operator was within reach.');
  }
}

/** No usable answer came: the connection failed, went silent, or carried something else than the protocol. */
export class ConnectionError extends Error {
  constructor(
    readonly kind: 'unreachable' | 'timeout' | 'unauthorized' | 'forbidden' | 'nonsense',
    message: string,
  ) {
    super(message);
  }
}
