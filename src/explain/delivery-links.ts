// The links from the API server to the operator's cache.
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../model/errors';
import { frameworkOf } from '../model/frameworks';
import { type Health, informerHealth } from '../model/health';
import { parseKey } from '../model/keys';
import { forbiddenOf } from '../model/operator/refusals';
import { exclusionOf, informerFor, selectionFor } from '../model/operator/selection';
import { lastingDifference, STANDSTILL_MS, watchProgress } from '../model/operator/staleness';
import { holdsKindOf } from '../model/operator/topology';
import { formatRequirement, parseLabelSelector, unmetRequirements } from '../model/selector';
import type { Write } from '../protocol/history';
import type { ObjectSummary } from '../protocol/objects';
import { ruleOf } from '../rules';
import { followAbsence } from './absence';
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
  const absent = 'It does not exist in the cluster.';
  if (cached) return broken(`${absent} The cache still holds version ${cached.resourceVersion}.`);
  return followAbsence(inquiry, absent) ?? broken(`${absent} Check its name and namespace.`);
}

/** The health of the informer that covers the object. */
function healthOf({ source, key, state, verdicts }: Inquiry): Health | undefined {
  const informer = informerFor(source, key);
  return (
    informer &&
    informerHealth(informer, state.now, verdicts.history.watchEntries(source.id, informer.namespace))
  );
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
  if (health.informer && forbiddenOf(health.informer, [], inquiry.state.now))
    return notChecked(
      'Its watch is being refused (403), but not yet for longer than a restart of the API server explains.',
    );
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
  if (namespace && exclusionOf(source, key) !== 'namespace')
    return ok(`The operator watches the namespace ${namespace}.`);
  const only = `The source "${source.name}" watches only ${source.namespaces.join(', ')}`;
  const subject = subjectOf(inquiry, 'namespaces');
  if (namespace)
    return broken(`${only}. Add ${namespace}, or watch all namespaces.`, 'namespace-not-watched', subject);
  if (!frameworkOf(state).clusterScopeNeedsAllNamespaces || inquiry.input?.role === 'primary')
    return ok('It is cluster-scoped.');
  return broken(
    `${only}, and ${frameworkOf(state).title} looks for a cluster-scoped object only in an informer on all namespaces. Make this source watch all namespaces.`,
    'namespace-not-watched',
    subject,
  );
}

/** Without the cluster, the operator's own write is the only evidence of an object that it does not cache. */
function lastWrite({ reconciles, source, key }: Inquiry): Write | undefined {
  const writes = reconciles.flatMap((reconcile) => reconcile.writes.toReversed());
  return writes.find((write) => write.key === key && holdsKindOf(source, write) && write.resourceVersion);
}

async function selected(inquiry: Inquiry): Promise<Outcome | undefined> {
  const { source, truth, cached, link, key } = inquiry;
  const { labelSelector, fieldSelector } = selectionFor(source, key) ?? {};
  if (!isInformer(inquiry)) return undefined;
  if (!labelSelector && !fieldSelector) return ok('The source has no selector.');
  const excluded = (message: string) =>
    broken(message, 'selector-excludes-own-object', subjectOf(inquiry, 'selector'));
  const known = truth.object ?? cached ?? lastWrite(inquiry);
  const byField = `The field selector "${fieldSelector}" leaves it out. Change the object or the selector.`;
  const exclusion = exclusionOf(source, key, known && (known.labels ?? {}));
  if (exclusion === 'fieldSelector') return excluded(byField);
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
  if (exclusion === 'labelSelector') {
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
      if (!(await link.cluster.matchesFields(source.type, key, fieldSelector))) return excluded(byField);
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
    ({ rule, subject }) => subject?.sourceId === source.id && ruleOf(rule).stage === 'watch',
  );
  // The finding may be about the source's informer in another namespace.
  if (stuck && (source.informers.length < 2 || health?.level !== 'healthy'))
    return broken(stuck.message, stuck.rule, subjectOf(inquiry));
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
  const { reader, source, key, truth } = inquiry;
  const { cache, lag } = await settle(inquiry);
  const version = cache?.resourceVersion;
  if (
    !cache &&
    source.temporarySize &&
    (await reader.read('object', { source: source.id, key, layer: 'temporary' })).summary &&
    lag !== 'stale'
  )
    return ok('It is in the temporary cache: the operator wrote it, and the watch has not delivered it yet.');
  const difference = cache
    ? `The cache holds version ${version}, and the cluster has ${truth.object?.resourceVersion}.`
    : 'It is not in the cache, although it exists and the source asks for it.';
  if (lag === 'stale') return broken(difference, 'cache-out-of-date', subjectOf(inquiry));
  if (lag || (!cache && truth.object))
    return { status: 'note', message: `${difference} The watch may yet catch up: ask again.`, final: !cache };
  if (cache) return ok(`It is in the cache${version ? `, at version ${version}` : ''}.`);
  const absent = `It is not in the cache of "${source.name}".`;
  const cause = isInformer(inquiry)
    ? ' It may not exist, or a selector may leave it out: access to the cluster would tell.'
    : '';
  return followAbsence(inquiry, absent) ?? broken(absent + cause);
}

/** Reads a cache that differs from the cluster a second time, since lag is normal. */
async function settle(inquiry: Inquiry): Promise<{ cache?: ObjectSummary; lag?: 'stale' | 'catchingUp' }> {
  const { reader, source, key, link, truth, cached, findings, settleMs = STANDSTILL_MS } = inquiry;
  if (!truth.object || cached?.resourceVersion === truth.object.resourceVersion) return { cache: cached };
  await sleep(settleMs);
  const [{ summary: cache }, cluster, { sources }] = await Promise.all([
    reader.read('object', { source: source.id, key }),
    link.cluster?.metadata(source.type, key).catch(() => truth.object),
    reader.read('state', {}),
  ]);
  if (!lastingDifference(key, { cache: cached, cluster: truth.object }, { cache, cluster })) return { cache };
  const stoodStill =
    watchProgress(sources.find(({ id }) => id === source.id) ?? source) === watchProgress(source);
  // The rule has watched for longer, and so can tell when a watch that moves has left an object behind.
  const known = findings.some(
    ({ rule, subject }) =>
      rule === 'cache-out-of-date' && subject?.sourceId === source.id && subject.objects?.includes(key),
  );
  return {
    cache,
    lag: known || (stoodStill && healthOf(inquiry)?.level === 'healthy') ? 'stale' : 'catchingUp',
  };
}
