// Is a refused request a fault, or an API server that is starting?
import type { Failure } from '../../protocol/common';
import type { WatchEntry } from '../../protocol/history';
import type { RequestCount } from '../../protocol/requests';
import type { Informer, State, WatchError } from '../../protocol/state';
import { chainOf } from '../failure';
import type { Permission } from '../rbac';
import { FORBIDDEN } from '../server-signatures';
import { namesIn } from '../signature';
import type { RecentHistory } from './recent-history';
import { holdsKindOf } from './topology';

/** An API server that is starting answers 403 and 404 until it has loaded its roles and custom kinds. */
const SERVER_WARM_UP_MS = 20_000;
const REPEATED_MS = 4000;
/** A client tries again a second after its first error, and within a minute after any. */
const NO_RETRY_MS = { first: 8000, later: 90_000 };
/** A binding that has just been made takes a moment to reach the authorizer. */
const NEW_BINDING_MS = 1000;

/** On a quiet kind, a watch can be open again for minutes before a message clears its errors. */
export function hasReconnected({ connected, failing, lastWatchAt }: Informer): boolean {
  return connected === true && failing !== undefined && (lastWatchAt ?? 0) > failing.last.at;
}

/** The latest error, unless a watch has opened since, which shows that the server no longer refuses. */
export function currentRefusal(informer: Informer): WatchError | undefined {
  return hasReconnected(informer) ? undefined : informer.failing?.last;
}

/** Whether the server has refused with its current code for longer than a restart explains. */
export function isLastingRefusal(informer: Informer, history: readonly WatchEntry[], now: number): boolean {
  const last = currentRefusal(informer);
  if (!last) return false;
  if (informer.synced === false && history.length === 0) return true;
  const errors = errorsSince(history, informer.lastMessageAt ?? 0);
  const refusals = errors.slice(errors.findLastIndex(({ code }) => code !== last.code) + 1);
  const afterOutage = refusals.length < errors.length || refusals.length < (informer.failing?.count ?? 0);
  if (!afterOutage && informer.synced === false) return true;
  // fabric8 can stop for good at the first refusal of a watch.
  const isFirst = errors.length === 1 && !afterOutage;
  if (now - last.at >= NO_RETRY_MS[isFirst ? 'first' : 'later']) return true;
  return spanOf(refusals) >= (afterOutage ? SERVER_WARM_UP_MS : REPEATED_MS);
}

export interface Forbidden {
  verb: 'list' | 'watch';
  /** The server's words. */
  message: string;
  /** It is a missing permission. Until then, the server may just be starting. */
  lasting: boolean;
}

/** The 403 that an informer is getting. `history` has its watch entries, oldest first. */
export function forbiddenOf(
  informer: Informer,
  history: readonly WatchEntry[],
  now: number,
): Forbidden | undefined {
  const fatal = chainOf(informer.stoppedBy).find(({ code }) => code === 403);
  const last = currentRefusal(informer);
  if (!fatal && last?.code !== 403) return undefined;
  const message = last?.message ?? fatal?.message ?? '';
  const verb = last?.verb === 'watch' || namesIn([FORBIDDEN], message)?.[1] === 'watch' ? 'watch' : 'list';
  return { verb, message, lasting: !!fatal || isLastingRefusal(informer, history, now) };
}

export interface DeniedRequest extends RequestCount {
  forbidden: NonNullable<RequestCount['forbidden']>;
  /** It is a missing permission. */
  lasting: boolean;
  /** It is too recent to tell. */
  isFresh: boolean;
}

/** The requests that the authorizer refuses, but for those of informers. Admission and quotas answer 403 too. */
export function deniedRequests(
  requests: readonly RequestCount[],
  state: State,
  history: RecentHistory,
): DeniedRequest[] {
  return requests.flatMap((request) => {
    const { verb, forbidden, lastAt } = request;
    if (!forbidden?.byRole) return [];
    const isOfInformer =
      (verb === 'list' || verb === 'watch') &&
      forbidden.primary === undefined &&
      state.sources.some((source) => holdsKindOf(source, request));
    if (isOfInformer) return [];
    const isWarmingUp = outagesOf(state, history).some(
      (at) => at <= forbidden.since && lastAt - at < SERVER_WARM_UP_MS,
    );
    const isFresh = state.now - forbidden.since < NEW_BINDING_MS;
    return [{ ...request, forbidden, lasting: !isWarmingUp && !isFresh, isFresh }];
  });
}

/** When an informer could not reach the server. */
function outagesOf({ sources }: State, history: RecentHistory): number[] {
  return sources
    .flatMap(({ id, informers }) => informers.flatMap(({ namespace }) => history.watchEntries(id, namespace)))
    .flatMap(({ error }) => (error && !error.key && (error.code ?? 500) >= 500 ? [error.at] : []));
}

/** The authorizer's refusal that an error quotes. */
export function deniedIn(failure: Failure | undefined): { user: string; permission: Permission } | undefined {
  const names = chainOf(failure).map(({ message }) => namesIn([FORBIDDEN], message));
  const [user, verb, resource, group = '', namespace] = names.find(Boolean) ?? [];
  return user && verb && resource ? { user, permission: { verb, group, resource, namespace } } : undefined;
}

export function errorsSince(history: readonly WatchEntry[], since: number): WatchError[] {
  return history.flatMap(({ action, error }) =>
    action === 'error' && error && error.at >= since ? [error] : [],
  );
}

export function spanOf(errors: WatchError[]): number {
  return (errors.at(-1)?.at ?? 0) - (errors[0]?.at ?? 0);
}
