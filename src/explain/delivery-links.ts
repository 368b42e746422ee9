// The links from the API server to the operator's cache.
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../model/errors';
import { type Health, informerHealth } from '../model/health';
import { parseKey } from '../model/keys';
import { formatRequirement, parseLabelSelector, unmetRequirements } from '../model/selector';
import type { Write } from '../protocol/history';
import { broken, type Link, notChecked, ok, type Outcome } from './explanation';
import { type Inquiry, subjectOf } from './inquiry';

export const deliveryLinks: Link<Inquiry>[] = [
  ['exists', exists],
  ['permitted', permitted],
  ['namespace', namespaceWatched],
  ['selector', selected],
  ['watch', watchCurrent],
  ['cached', cached],
];

const isInformer = ({ source }: Inquiry): boolean => source.kind === 'informer';

function exists(inquiry: Inquiry): Outcome | undefined {
  const { truth, cached } = inquiry;
  if (!isInformer(inquiry)) return undefined;
  if (truth.unknownBecause) return notChecked(truth.unknownBecause);
  if (truth.object) return ok(`It exists in the cluster, at version ${truth.object.resourceVersion}.`);
  const lingers = cached
    ? ` The cache still holds version ${cached.resourceVersion}.`
    : ' Check its name and namespace.';
  return broken(`It does not exist in the cluster.${lingers}`);
}

/** The health of the informer that covers the object. */
function healthOf({ source, key, state }: Inquiry): Health | undefined {
  const { namespace } = parseKey(key);
  const informer = source.informers.find(
    (each) => !each.namespace || !namespace || each.namespace === namespace,
  );
  return informer && informerHealth(informer, state.now);
}

function permitted(inquiry: Inquiry): Outcome | undefined {
  const { kind } = inquiry.source.type;
  const health = healthOf(inquiry);
  if (!isInformer(inquiry)) return undefined;
  if (health?.rule === 'missing-watch-permission') {
    const refusal = health.informer?.failing?.last.message ?? health.informer?.stoppedBy?.message ?? '403';
    return broken(
      `The operator is ${health.summary} ${kind} objects. Grant it list and watch. The server said: ${refusal}`,
      health.rule,
      subjectOf(inquiry),
    );
  }
  if (!health) return notChecked('The operator has no informer for it that could have been refused.');
  return health.informer?.synced
    ? ok(`The operator may list and watch ${kind} objects.`)
    : notChecked('The informer has not listed yet.');
}

function namespaceWatched(inquiry: Inquiry): Outcome | undefined {
  const { source, key, state } = inquiry;
  const { namespace } = parseKey(key);
  if (!isInformer(inquiry)) return undefined;
  if (!source.namespaces)
    return ok(
      namespace
        ? 'The operator watches all namespaces.'
        : 'It is cluster-scoped, and the source watches the whole cluster.',
    );
  if (namespace && source.namespaces.includes(namespace))
    return ok(`The operator watches the namespace ${namespace}.`);
  const only = `The source "${source.name}" watches only ${source.namespaces.join(', ')}`;
  const subject = subjectOf(inquiry, 'namespaces');
  if (namespace)
    return broken(`${only}. Add ${namespace}, or watch all namespaces.`, 'namespace-not-watched', subject);
  if (state.framework?.name !== 'josdk' || inquiry.input?.role === 'primary')
    return ok('It is cluster-scoped.');
  return broken(
    `${only}, and JOSDK looks for a cluster-scoped object only in an informer on all namespaces. Make this source watch all namespaces.`,
    'namespace-not-watched',
    subject,
  );
}

/** Without the cluster, the operator's own write is the only evidence of an object that it does not cache. */
function lastWrite({ reconciles, source, key }: Inquiry): Write | undefined {
  const { group, plural } = source.type;
  const writes = reconciles.flatMap((reconcile) => reconcile.writes.toReversed());
  return writes.find(
    (write) => write.key === key && write.group === group && write.plural === plural && write.resourceVersion,
  );
}

async function selected(inquiry: Inquiry): Promise<Outcome | undefined> {
  const { source, truth, cached, link, key } = inquiry;
  const { labelSelector, fieldSelector } = source;
  if (!isInformer(inquiry)) return undefined;
  if (!labelSelector && !fieldSelector) return ok('The source has no selector.');
  const excluded = (message: string) =>
    broken(message, 'selector-excludes-own-object', subjectOf(inquiry, 'selector'));
  const known = truth.object ?? cached ?? lastWrite(inquiry);
  if (!known) return notChecked('It is in no cache, so only the cluster knows its labels and fields.');

  const parsed = parseLabelSelector(labelSelector ?? '');
  if (!parsed.ok)
    return broken(
      `The selector "${labelSelector}" is malformed: ${parsed.error.message}`,
      'invalid-selector',
      subjectOf(inquiry, 'selector'),
    );
  const labels = known.labels ?? {};
  const unmet = unmetRequirements(parsed.selector, labels).map(formatRequirement);
  if (unmet.length > 0) {
    const has =
      Object.entries(labels)
        .map(([name, value]) => `${name}=${value}`)
        .join(', ') || 'no labels';
    return excluded(
      `The selector "${labelSelector}" leaves it out: it has ${has}, which fails ${unmet.join(' and ')}. Change its labels or the selector.`,
    );
  }
  if (fieldSelector && truth.object && link.cluster) {
    try {
      if (!(await link.cluster.matchesFields(source.type, key, fieldSelector)))
        return excluded(
          `The field selector "${fieldSelector}" leaves it out. Change the object or the selector.`,
        );
    } catch (error) {
      return notChecked(messageOf(error));
    }
  } else if (fieldSelector && !cached) {
    return notChecked(`Only the cluster can say whether it matches "${fieldSelector}".`);
  }
  return ok(`The selector "${[labelSelector, fieldSelector].filter(Boolean).join('" and "')}" matches it.`);
}

function watchCurrent(inquiry: Inquiry): Outcome | undefined {
  const { source, findings } = inquiry;
  const health = healthOf(inquiry);
  if (!isInformer(inquiry)) return undefined;
  const stuck = findings.find(
    ({ rule, subject }) =>
      subject?.sourceId === source.id &&
      ['watch-stuck-expired', 'watch-stuck-ahead', 'informer-stopped'].includes(rule),
  );
  if (stuck) return broken(stuck.message, stuck.rule, subjectOf(inquiry));
  if (!health) return notChecked('The source has not started an informer.');
  const version = health.informer?.resourceVersion;
  if (health.level === 'broken')
    return broken(
      `The cache is frozen${version ? ` at version ${version}` : ''}: ${health.summary}.`,
      health.rule,
      subjectOf(inquiry),
    );
  if (health.level !== 'healthy')
    return { status: 'note', message: `The cache may be behind: ${health.summary}.` };
  return ok(`The watch is current${version ? `, at version ${version}` : ''}.`);
}

async function cached(inquiry: Inquiry): Promise<Outcome> {
  const { reader, source, key, truth, settleMs = 2000 } = inquiry;
  const read = async (layer?: 'temporary') =>
    (await reader.read('object', { source: source.id, key, layer })).summary;
  const wanted = truth.object?.resourceVersion;
  const before = inquiry.cached;
  let now = before;
  if (wanted && before?.resourceVersion !== wanted) {
    await sleep(settleMs);
    now = await read();
  }
  const behind =
    Number(now?.resourceVersion) < Number(wanted) && now?.resourceVersion === before?.resourceVersion;
  if (behind)
    return broken(
      `The cache holds version ${now?.resourceVersion}, and the cluster has ${wanted}.`,
      'cache-out-of-date',
      subjectOf(inquiry),
    );
  if (now)
    return ok(`It is in the cache${now.resourceVersion ? `, at version ${now.resourceVersion}` : ''}.`);
  if (source.temporarySize && (await read('temporary')))
    return ok('It is in the temporary cache: the operator wrote it, and the watch has not delivered it yet.');
  if (wanted)
    return broken(
      'It is not in the cache, although it exists and the source asks for it.',
      'cache-out-of-date',
      subjectOf(inquiry),
    );
  const cause = isInformer(inquiry)
    ? ' It may not exist, or a selector may leave it out: access to the cluster would tell.'
    : '';
  return broken(`It is not in the cache of "${source.name}".${cause}`);
}
