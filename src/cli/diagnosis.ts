import { setTimeout as sleep } from 'node:timers/promises';
import type { Finding } from '../model/finding';
import type { Diagnoser } from '../rules/engine/live';

const LOOK_AGAIN_MS = 500;
const MAX_LOOKING_MS = 10_000;

/** Looks until nothing is left that counts only if it lasts. `settled` is false when the time ran out first. */
export async function lookUntilSettled(
  diagnoser: Diagnoser,
): Promise<{ findings: Finding[]; settled: boolean }> {
  const deadline = Date.now() + MAX_LOOKING_MS;
  for (;;) {
    const findings = await diagnoser.diagnose();
    if (!diagnoser.unsettled || Date.now() > deadline) return { findings, settled: !diagnoser.unsettled };
    await sleep(LOOK_AGAIN_MS);
  }
}
