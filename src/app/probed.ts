import { isLoopback } from '../live/client';
import { discover } from '../live/discovery';
import { normaliseUrl } from '../live/targets';
import { targetKindOf } from './target';

/**
 * For a client that must change nothing, and whose requests a model words: refuses a target that opening would load
 * the agent into, or that would be sent the user's token across a network.
 */
export async function refuseUnlessHarmless(target: string): Promise<void> {
  const kind = targetKindOf(target);
  if (kind === 'pid' && !(await discover()).some(({ pid }) => pid === Number(target)))
    throw new Error(
      `Process ${target} has no probe, and no tool loads one. Start the operator with "cacheglass run -- COMMAND", or for a running JVM ask the user to run "cacheglass status ${target}" once.`,
    );
  if (kind === 'url' && !isLoopback(new URL(normaliseUrl(target))))
    throw new Error(
      'A probe listens on 127.0.0.1 only. For one in a cluster, give pod/NAME or deployment/NAME.',
    );
}
