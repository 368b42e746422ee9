import type { Session } from '../../live/session';
import type { Host } from './host';
import { PICKER_LIMIT, pickSession } from './pick';
import { type Place, placeOf } from './place';
import { type Matches, search } from './search';
import { dotted } from './text';

export type ObjectPlace = Place & { source: string; key: string };

/** The object that a command's argument names, or else one that the user finds in any cache of any operator. */
export async function pickObject(host: Host, argument?: unknown): Promise<ObjectPlace> {
  const place = placeOf(argument);
  if (place?.source !== undefined && place.key !== undefined)
    return { ...place, source: place.source, key: place.key };
  const { all } = host.sessions;
  const sessions = place || all.length === 0 ? [await pickSession(host, place)] : all;
  return search('Find an object in the caches', 'Part of its name or namespace', async (text) => {
    const results = await Promise.allSettled(
      sessions.map((session) => findObjects(session, text, sessions.length > 1)),
    );
    const found = results.flatMap((result) => (result.status === 'fulfilled' ? result.value : []));
    if (found.length === 0) throw (results[0] as PromiseRejectedResult).reason;
    return {
      choices: found.flatMap(({ choices }) => choices),
      total: found.reduce((sum, { total = 0 }) => sum + total, 0),
    };
  });
}

export async function findObjects(
  session: Session,
  text: string,
  nameOperator = false,
): Promise<Matches<ObjectPlace>> {
  const { items, total } = await session.read('objects', {
    contains: text || undefined,
    limit: PICKER_LIMIT,
  });
  const choices = items.map(({ source: id, key }) => {
    const { sources } = session.state;
    const source = sources.find((each) => each.id === id);
    const ambiguous = sources.some((other) => other !== source && other.type.kind === source?.type.kind);
    return {
      label: key,
      description: dotted(source?.type.kind, ambiguous && source?.name, nameOperator && session.info.name),
      icon: 'symbol-object',
      value: { sessionId: session.id, source: id, key },
    };
  });
  return { choices, total };
}
