import type { Failure } from '../protocol/common';

export type Thrown = Omit<Failure, 'causes'>;

/** Outermost first. */
export function chainOf(failure: Failure | undefined): Thrown[] {
  return failure ? [failure, ...(failure.causes ?? [])] : [];
}

/** fabric8 buries the server's own words between the request and a dump of the Status. Other text is left whole. */
export function wordsOf({ message }: Thrown): string | undefined {
  return /Message: (.*?)\. Received status/s.exec(message ?? '')?.[1] ?? message;
}
