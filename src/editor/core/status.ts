import type { Status } from '../../live/session';
import { duration } from './text';

export const statusIcons: Record<Status['kind'], string> = {
  live: 'pulse',
  paused: 'debug-pause',
  recording: 'history',
  notResponding: 'watch',
  disconnected: 'debug-disconnect',
};

export const statusWords: Record<Status['kind'], string> = {
  live: 'live',
  paused: 'paused',
  recording: 'recorded',
  notResponding: 'not responding',
  disconnected: 'disconnected',
};

/** A few words, with the age of what is shown when it is not current. */
export function describeStatus(status: Status, now = Date.now()): string {
  if (status.kind === 'live') return 'live';
  const age = duration(now - status.asOf);
  if (status.kind === 'recording') return `recorded ${age} ago`;
  return `${statusWords[status.kind]} · ${age} old`;
}
