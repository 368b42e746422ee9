import { ownFrames } from '../../model/operator/frames';
import { runningSince } from '../../model/operator/rulings/progress';
import type { Judged } from '../../model/operator/verdict';
import type { Evidence } from '../engine/live/evidence';

/** A run is sampled before it is overdue, so that it is known by then whether it moves. */
const SAMPLED_FROM_MS = 10_000;
const SAMPLE_INTERVAL_MS = 4000;
/** How long a run must stay on one line to count as standing still: if it was never seen to move, and if it was. */
const STILL_MS = { always: 4000, again: 30_000 };

/** `unknown` until two samples are far enough apart. A run without a stack cannot be seen to move. */
export type Movement = 'still' | 'moving' | 'unknown';

/** Call it for each running primary in every look. */
export async function movementOf(evidence: Evidence, { controller, primary }: Judged): Promise<Movement> {
  const { now } = evidence.state;
  const since = runningSince(evidence.info, primary);
  if (since === undefined || now - since < SAMPLED_FROM_MS) return 'unknown';
  const seen = evidence.memory.carry(`run ${controller.name} ${primary.key} ${since}`, () => ({
    place: undefined as string | undefined,
    arrivedAt: now,
    sampledAt: -Infinity,
    moved: false,
  }));
  if (now - seen.sampledAt >= SAMPLE_INTERVAL_MS) {
    const run = await evidence.verdicts.stacksOf(controller, primary.key);
    if (!run) return 'still';
    const place = JSON.stringify(
      run.stacks.map(({ node, frames }) => [node, ownFrames(frames, controller.code)]),
    );
    if (seen.place !== undefined && seen.place !== place)
      Object.assign(seen, { arrivedAt: now, moved: true });
    Object.assign(seen, { place, sampledAt: now });
  }
  const stillMs = seen.sampledAt - seen.arrivedAt;
  if (seen.moved) return stillMs >= STILL_MS.again ? 'still' : 'moving';
  return stillMs >= STILL_MS.always ? 'still' : 'unknown';
}
