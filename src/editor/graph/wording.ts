import type { NodeResult } from '../../protocol/primaries';
import { nodeStates } from '../../webview/states';

/** A dependent without a name of its own goes by its class, whose package says little. */
export function shortName(name: string): string {
  return /^(?:[a-z]\w*\.)+([A-Z][\w$]*(?:#-?\w+)?)$/.exec(name)?.[1] ?? name;
}

export function someOf(names: string[]): string {
  const shown = names.slice(0, 3).map(shortName).join(', ');
  return names.length > 3 ? `${shown} and ${names.length - 3} more` : shown;
}

export function describeNode({ state, waitingFor }: NodeResult): string {
  return state === 'waiting' && waitingFor?.length
    ? `waiting for ${someOf(waitingFor)}`
    : nodeStates[state].words;
}

/** The time of day, in this machine's zone. */
export function clock(at: number, precise = false): string {
  return new Date(at).toLocaleTimeString(
    'en-GB',
    precise ? { hour: '2-digit', minute: '2-digit', second: '2-digit', fractionalSecondDigits: 3 } : {},
  );
}
