import { frameworkOf } from '../../model/frameworks';
import { parseKey } from '../../model/keys';
import { fieldName } from '../../model/operator/entry-wording';
import { listOf } from '../../model/wording';
import type { CacheWeight } from '../../protocol/objects';
import type { Source } from '../../protocol/state';
import { type Evidence, SAMPLE } from '../engine/live/evidence';
import type { Usage } from './usage';

/** A remedy is named when it cuts this share. */
const WORTHWHILE = 0.5;
const LABELS_TRIED = 3;

/** One sentence, with the most telling remedy first. `onlyRead`: no controller needs the cache's events. */
export async function waysToCut(
  evidence: Evidence,
  source: Source,
  usage: Usage,
  onlyRead: boolean,
): Promise<string> {
  const { words } = frameworkOf(evidence.state);
  const weight = evidence.info.capabilities.includes('memory')
    ? await evidence.read('memory', { source: source.id })
    : undefined;
  const selector = await sharedLabel(evidence, source, usage.keys);
  const field = weight?.fields.find(({ path }) => path !== '/metadata' && !isIdentity(path));
  const ways = [
    onlyRead && words.readUncached,
    weight && byNamespace(weight, usage),
    selector
      ? `give it a label selector such as ${selector}`
      : 'label the objects that it needs and give it a label selector',
    weight &&
      field &&
      field.bytes >= weight.bytes * WORTHWHILE &&
      `drop ${fieldName(field.path)} (${percent(field.bytes, weight)}) with ${words.transform} where it is not read`,
  ].filter(Boolean);
  return `To cut it, ${ways.join('; or ')}.`;
}

function isIdentity(path: string): boolean {
  return /^\/metadata\/(?!managedFields|annotations)/.test(path);
}

function byNamespace(weight: CacheWeight, { keys, lookups }: Usage): string | undefined {
  const wanted = [...keys, ...lookups.flatMap(({ tried }) => tried)].map((key) => parseKey(key).namespace);
  const used = new Set([...wanted, ...lookups.map(({ namespace }) => namespace)].filter((each) => !!each));
  const idle = weight.namespaces.filter(({ namespace }) => namespace && !used.has(namespace));
  const bytes = idle.reduce((sum, each) => sum + each.bytes, 0);
  if (used.size === 0 || bytes < weight.bytes * WORTHWHILE) return undefined;
  return `watch only the namespace ${listOf(used as Set<string>)} (${percent(bytes, weight)} is in ${listOf(idle.map(({ namespace }) => namespace))})`;
}

/** A label that the objects in use have, and most others lack. */
async function sharedLabel(evidence: Evidence, source: Source, keys: string[]): Promise<string | undefined> {
  const { id, size = 0 } = source;
  const used = await Promise.all(keys.slice(0, SAMPLE).map((key) => evidence.stored(source, key)));
  const [first = [], ...others] = used.flatMap((summary) =>
    summary ? [Object.entries(summary.labels ?? {}).map(([name, value]) => `${name}=${value}`)] : [],
  );
  const shared = first.filter((label) => others.every((labels) => labels.includes(label)));
  for (const labelSelector of shared.slice(0, LABELS_TRIED)) {
    const page = await evidence.read('objects', { source: id, labelSelector, limit: 0 });
    if (page && page.total >= keys.length && page.total <= size * WORTHWHILE) return labelSelector;
  }
  return undefined;
}

function percent(bytes: number, weight: CacheWeight): string {
  return `${Math.min(100, Math.round((100 * bytes) / weight.bytes))}%`;
}
