import assert from 'node:assert/strict';
import type { Wiring } from '../../src/model/wiring';

/** A front end contains its own failures, which a test must not take for silence. */
export function withoutCrash(wiring: Wiring): Wiring {
  assert.deepEqual(
    wiring.gaps.filter(({ cause }) => cause === 'crash'),
    [],
  );
  return wiring;
}
