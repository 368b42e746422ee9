import { setTimeout as sleep } from 'node:timers/promises';

/** Lets whatever else waits on the event loop run. `setImmediate` would often go on within the same turn. */
export function nextTurn(): Promise<void> {
  return sleep(1);
}
