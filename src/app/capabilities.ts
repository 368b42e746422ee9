import type { Reader } from '../live/session';
import type { Info } from '../protocol/state';
import { isRecording } from './operator';

const facts = {
  events: 'events',
  reconciles: 'reconciles',
  lookups: 'what a reconcile reads from the caches',
  writes: 'what a reconcile writes',
  requests: 'reads that bypass the cache',
  progress: 'how long a primary has been queued or running',
  stacks: 'where a running reconcile is',
  memory: "a cache's bytes by namespace and field",
};
export type Capability = keyof typeof facts;

/** A sentence for the facts that an answer needs and this probe or recording lacks, so that none passes for empty. */
export function lacking(reader: Reader, info: Info, needed: readonly Capability[]): string[] {
  const missing = needed.filter((each) => !info.capabilities.includes(each)).map((each) => facts[each]);
  if (missing.length === 0) return [];
  const probe = `${info.probe.language} probe ${info.probe.version}`;
  const subject = isRecording(reader) ? `This recording is from the ${probe}, which` : `The ${probe}`;
  return [`${subject} does not report ${missing.join(', or ')}.`];
}
