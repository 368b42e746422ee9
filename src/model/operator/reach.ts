/**
 * A sentence when a session has lost its operator, so that all that it answers is old. A reader without a status
 * asks the operator every time.
 */
export function whyOutOfReach(reader: object): string | undefined {
  const { status } = reader as { status?: { kind: string } };
  if (status?.kind === 'disconnected') return 'The operator is not running, or is out of reach.';
  return status?.kind === 'notResponding'
    ? 'The operator is not responding. It may be paused at a breakpoint, or frozen.'
    : undefined;
}
