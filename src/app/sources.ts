import { resolveKind } from '../explain';
import { namesType, spelledOut } from '../model/kinds';
import { simpleName } from '../model/wording';
import type { Source, State } from '../protocol/state';
import type { Operator } from './operator';

/** A kind as `namesType` takes it. The cluster is asked only about what may be the short name of a custom kind. */
export async function spellKind(operator: Operator, state: State, word: string): Promise<string> {
  const isKnown = state.sources.some(({ type }) => namesType(word, type)) || spelledOut(word) !== word;
  return isKnown || word !== word.toLowerCase() ? word : resolveKind(word, state, await operator.link());
}

/** The event sources that the user's words name. It never gives none. */
export async function sourcesOf(
  operator: Operator,
  word: string | undefined,
  name?: string,
): Promise<Source[]> {
  const state = await operator.reader.read('state', {});
  const { sources } = state;
  const kind = word === undefined ? undefined : await spellKind(operator, state, word);
  const ofKind = sources.filter(({ type }) => kind === undefined || namesType(kind, type));
  if (ofKind.length === 0) {
    const kinds = [...new Set(sources.map(({ type }) => type.kind))];
    throw new Error(
      `The operator caches no ${spelledOut(kind ?? 'objects')}. It caches: ${kinds.join(', ') || 'nothing'}.`,
    );
  }
  const chosen = name === undefined ? ofKind : sourcesNamed(ofKind, name);
  if (chosen.length === 0)
    throw new Error(
      `No ${kind ?? 'event'} source is named ${name}. There are: ${ofKind.map(({ id }) => id).join(', ')}.`,
    );
  return chosen;
}

/** By id or name, or else by the simple name of the class that an unnamed source is called after. */
export function sourcesNamed(sources: readonly Source[], word: string): Source[] {
  const exact = sources.filter(({ id, name }) => word === id || word === name);
  const endsInWord = (text = ''): boolean => simpleName(text) === word;
  return exact.length > 0
    ? exact
    : sources.filter(({ name, code }) => endsInWord(name) || endsInWord(code?.className));
}

/** Those whose cache the probe can read. It never gives none. */
export function readable(sources: Source[]): Source[] {
  const read = sources.filter(({ size }) => size !== undefined);
  const [unread] = sources;
  if (unread && read.length === 0)
    throw new Error(
      `The probe cannot read the cache of ${unread.id}: ${unread.unavailable?.[0]?.reason ?? 'it has not started'}.`,
    );
  return read;
}
