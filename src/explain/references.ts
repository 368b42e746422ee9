import type { ClusterLink } from '../cluster';
import type { Reader } from '../live/session';
import { groupsOf } from '../model/groups';
import { keyOf, type ObjectName } from '../model/keys';
import { namesType } from '../model/kinds';
import { listOf } from '../model/wording';
import type { Controller, Source, State } from '../protocol/state';

/** An object as a user names it. */
export interface Reference extends ObjectName {
  kind: string;
}

const HOW_TO_WRITE = 'Write Kind/name or Kind/namespace/name.';

/** Reads `Kind/name` or `Kind/namespace/name`. */
export function parseReference(text: string): Reference {
  const parts = text.trim().split('/');
  if (parts.length < 2 || parts.length > 3 || parts.includes(''))
    throw new Error(`"${text}" names no object. ${HOW_TO_WRITE}`);
  return { kind: parts[0]!, namespace: parts.length === 3 ? parts[1] : undefined, name: parts.at(-1)! };
}

/** The word as `namesType` takes it. A custom kind's short name is looked up in the cluster. */
export async function resolveKind(word: string, state: State, { cluster }: ClusterLink): Promise<string> {
  const types = state.sources.map(({ type }) => type);
  if (!cluster || types.some((type) => namesType(word, type))) return word;
  for (const served of groupsOf(types, ({ group, version }) => `${group}/${version}`)) {
    const [{ group, version }] = served;
    if (!group || !version) continue;
    const path = `/apis/${encodeURIComponent(group)}/${encodeURIComponent(version)}`;
    const discovery = await cluster
      .get<{ resources?: { kind: string; shortNames?: string[] }[] }>(path)
      .catch(() => undefined);
    const shortNames = (kind: string) =>
      discovery?.resources?.filter((each) => each.kind === kind).flatMap((each) => each.shortNames ?? []);
    const type = served.find((each) => namesType(word, each, shortNames(each.kind)));
    if (type) return `${type.kind}.${group}`;
  }
  return word;
}

export function controllerFor(state: State, kind: string, name?: string): Controller {
  const matching = state.controllers.filter((each) =>
    name === undefined ? each.type && namesType(kind, each.type) : each.name === name,
  );
  if (matching.length === 1) return matching[0]!;
  if (matching.length > 1)
    throw new Error(
      `Several controllers reconcile ${kind}: ${listOf(matching.map((each) => each.name))}. Choose one with --controller.`,
    );
  const all = state.controllers.map((each) => `${each.name} (${each.type?.kind ?? 'unknown kind'})`);
  const has = `The operator has: ${all.join(', ') || 'none'}.`;
  throw new Error(
    name === undefined
      ? `No controller reconciles the kind "${kind}". ${has} ${HOW_TO_WRITE}`
      : `No controller is named ${name}. ${has}`,
  );
}

/**
 * The key that a reference means. Without a namespace it is the only object of that name, in the cache or else in
 * the cluster; `likely` decides among several.
 */
export async function resolveKey(
  reader: Reader,
  link: ClusterLink,
  source: Source,
  reference: Reference,
  likely?: string,
): Promise<string> {
  const { kind, name } = reference;
  if (source.type.namespaced === false) return name;
  if (reference.namespace) return keyOf(reference);
  const cached = await reader.read('objects', { source: source.id, name });
  const keys =
    cached.items.length > 0 ? cached.items.map(({ key }) => key) : await keysInCluster(link, source, name);
  const guess = keyOf({ namespace: likely, name });
  if (keys.length === 1) return keys[0]!;
  if (likely || (keys.length === 0 && source.kind !== 'informer') || keys.includes(guess)) return guess;
  throw new Error(
    `${keys.length > 0 ? `There are several: ${listOf(keys)}` : `No ${kind} named ${name} was found`}. Write ${kind}/NAMESPACE/${name}.`,
  );
}

async function keysInCluster(
  { cluster }: ClusterLink,
  { type, server }: Source,
  name: string,
): Promise<string[]> {
  if (server !== undefined) return [];
  // A user who may not list across namespaces can still name one.
  const found = await cluster?.named(type, name).catch(() => []);
  return found?.map(({ key }) => key) ?? [];
}
