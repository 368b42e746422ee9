// The links from the cache to the reconciler's code.
import { describeFailure } from '../model/failure';
import type { RuleId, Subject } from '../model/finding';
import { describeDuration } from '../model/health';
import { parseKey } from '../model/keys';
import { describeMisfiled, hasWrongScope, isMisfiled } from '../model/operator/mapper-scope';
import { holdsKindOf, isOwnedBy, primaryIndexOf, showsLookups } from '../model/operator/topology';
import { listOf } from '../model/wording';
import type { Lookup, ReconcileEntry } from '../protocol/history';
import { MAX_LIMIT } from '../protocol/routes';
import { ruleOf } from '../rules';
import type { Stage } from '../rules/engine/rule';
import { broken, type Link, notChecked, ok, type Outcome } from './explanation';
import { type Inquiry, subjectOf } from './inquiry';

export const mappingLinks: Link<Inquiry>[] = [
  ['mapped', mapped],
  ['indexed', indexed],
  ['returned', returned],
];

/** The primaries that the index files the object under. Undefined when the source uses no such index. */
async function indexedUnder({ reader, source, key }: Inquiry): Promise<string[] | undefined> {
  const index = primaryIndexOf(source);
  if (!index) return undefined;
  const { items } = await reader.read('index', {
    source: source.id,
    index: index.name,
    by: 'object',
    key,
    members: MAX_LIMIT,
  });
  return items[0]?.members ?? [];
}

/** The source's lookups in the latest reconcile that made any. */
function lastLookups({ reconciles, source }: Inquiry): { reconcile?: ReconcileEntry; lookups: Lookup[] } {
  const ours = (lookup: Lookup) =>
    lookup.source ? lookup.source === source.id : lookup.type.kind === source.type.kind;
  const reconcile = reconciles.find(({ lookups }) => lookups.some(ours));
  return { reconcile, lookups: reconcile?.lookups.filter(ours) ?? [] };
}

async function mapped(inquiry: Inquiry): Promise<Outcome | undefined> {
  const { input, primary, key, event, cached } = inquiry;
  if (!input)
    return {
      status: 'note',
      message:
        'The controller reads this cache but does not watch it, so a change to the object starts no reconcile.',
    };
  if (input.reverseMapper) return mappedInReverse(inquiry);
  const fromEvent =
    event?.fate === 'mapped' || event?.fate === 'unmapped' ? (event.primaries ?? []) : undefined;
  const primaries = cached?.primary ? [cached.primary] : ((await indexedUnder(inquiry)) ?? fromEvent);
  if (primaries?.includes(primary) || fromEvent?.includes(primary))
    return ok(`The mapper gives it to ${primary}.`);
  if (event?.error)
    return broken(
      `The mapper threw ${describeFailure(event.error)}.`,
      undefined,
      subjectOf(inquiry, 'mapper'),
    );
  if (!cached) return notChecked('The mapper runs when the watch delivers the object.');
  if (!primaries) return notChecked('The probe has seen no event on it that reached the mapper.');
  // A read by key or by list does not go through the mapper, which then only decides what starts a run.
  const isRead = lastLookups(inquiry).lookups.some(({ found }) => found.includes(key));
  const outcome = await mappedElsewhere(inquiry, primaries);
  if (!isRead || outcome.rule) return outcome;
  const message = `Its latest event went to ${listOf(primaries) || 'no primary'}, and so started no run of ${primary}. A read does not depend on that.`;
  return { status: 'note', message };
}

/** The rule that has found a fault of this stage in this part, for the primary or the object. */
function findingAt(
  { findings, controller, source, primary, key }: Inquiry,
  stage: Stage,
  part: Subject['part'],
): RuleId | undefined {
  return findings.find(
    ({ rule, subject }) =>
      ruleOf(rule).stage === stage &&
      subject?.controller === controller.name &&
      subject.part === part &&
      (subject.sourceId ?? source.id) === source.id &&
      (subject.primaries?.includes(primary) || subject.objects?.includes(key)),
  )?.rule;
}

function mappedInReverse(inquiry: Inquiry): Outcome {
  const { key, primary } = inquiry;
  const lookup = lastLookups(inquiry).lookups.find(({ via }) => via === 'reverseMapper');
  if (!lookup)
    return notChecked(
      `The primary-to-secondary mapper runs in a lookup, and the probe has seen none for ${primary}.`,
    );
  if (lookup.tried.includes(key)) return ok('The primary-to-secondary mapper names it.');
  if (lookup.foundCount > lookup.found.length)
    return notChecked('The lookup named more objects than the probe lists.');
  const twin = lookup.tried.some(
    (tried) => parseKey(tried).name === parseKey(key).name && hasWrongScope(tried, inquiry.source.type),
  );
  return broken(
    `The primary-to-secondary mapper named ${listOf(lookup.tried) || 'nothing'}, not ${key}.`,
    twin ? 'mapper-scope-mismatch' : undefined,
    subjectOf(inquiry, 'mapper'),
  );
}

async function mappedElsewhere(inquiry: Inquiry, primaries: string[]): Promise<Outcome> {
  const { primary, key, controller, source, input, cached, reconciles, verdicts } = inquiry;
  const subject = subjectOf(inquiry, 'mapper');
  const kind = controller.type?.kind ?? 'The primary';
  const misfiled = primaries.find((named) =>
    isMisfiled({ controller, mapper: input?.mapper, owners: cached?.owners, named, meant: primary }),
  );
  if (misfiled !== undefined)
    return broken(
      `The mapper gave it to ${describeMisfiled(controller, misfiled)}.`,
      'mapper-scope-mismatch',
      subject,
    );
  const known = findingAt(inquiry, 'mapping', 'mapper');
  if (primaries.length > 0) {
    const message = `The mapper gave it to ${listOf(primaries)}, not to ${primary}.`;
    const wrote = reconciles.some(({ writes }) =>
      writes.some((write) => write.key === key && holdsKindOf(source, write)),
    );
    const isOurs = known !== undefined || wrote || isOwnedBy(cached?.owners, controller, primary);
    return isOurs || !(await verdicts.of(controller, primaries[0]!))?.primary.cached
      ? broken(message, known, subject)
      : {
          status: 'note',
          message: `${message} Nothing ties it to ${primary}: it is another primary's object.`,
          final: true,
        };
  }
  const { mapper } = input ?? {};
  const owners = cached?.owners?.map((owner) => `${owner.kind} ${owner.name} (${owner.apiVersion})`) ?? [];
  const reasons = {
    owner: ` It follows owner references to ${mapper?.ownerKind ?? kind}${mapper?.ownerApiVersion ? ` (${mapper.ownerApiVersion})` : ''}, and this object's owners are: ${listOf(owners) || 'none'}.`,
    label: ` It reads the label ${mapper?.nameKey}.`,
    annotation: ` It reads the annotation ${mapper?.nameKey}.`,
    custom: ' A mapper runs only when the object changes, so it cannot know of a primary that came later.',
    self: '',
    unknown: '',
  };
  return broken(`The mapper gave it to no primary.${reasons[mapper?.kind ?? 'unknown']}`, known, subject);
}

async function indexed(inquiry: Inquiry): Promise<Outcome | undefined> {
  const { source, primary, cached } = inquiry;
  const index = source.indexes.find(({ kind }) => kind === 'primary');
  if (!index) return undefined;
  if (index.status === 'notUsed')
    return ok('The primary-to-secondary index is not used: lookups go through the mapper.');
  const primaries = await indexedUnder(inquiry);
  if (!primaries) return notChecked('The probe cannot read the index on this version.');
  if (primaries.includes(primary)) return ok(`The index lists it under ${primary}.`);
  if (!cached) return notChecked('The index is updated when the watch delivers the object.');
  return broken(
    `The index lists it under ${listOf(primaries) || 'no primary'}, so a lookup for ${primary} misses it.`,
    undefined,
    subjectOf(inquiry, 'mapper'),
  );
}

function returned(inquiry: Inquiry): Outcome {
  const { key, primary, state, source, event, reconciles } = inquiry;
  const { reconcile, lookups } = lastLookups(inquiry);
  if (reconciles.length === 0)
    return notChecked(`This needs a reconcile of ${primary}, and the probe has seen none.`);
  if (!showsLookups(source))
    return notChecked("The probe does not see reads of a cache other than the manager's.");
  if (!reconcile)
    return notChecked(
      `The latest reconciles of ${primary} looked up no ${source.type.kind} through the framework.`,
    );
  const when = `The lookup ${describeDuration(state.now - reconcile.startedAt)} ago`;
  const failure = lookups.find(
    ({ error, foundCount, via }) => error && (via !== 'key' || foundCount > 0),
  )?.error;
  if (failure) {
    const rule = findingAt(inquiry, 'call', 'lookup');
    return broken(`${when} threw ${describeFailure(failure)}.`, rule, subjectOf(inquiry, 'lookup'));
  }
  const collapsed = lookups.find(({ foundCount, returnedCount }) => returnedCount < foundCount);
  if (collapsed) {
    const subject = { ...subjectOf(inquiry, 'equals'), code: { className: source.type.className } };
    const counts = `${when} found ${collapsed.foundCount} objects and returned ${collapsed.returnedCount}`;
    return broken(
      `${counts}: results go into a set, and ${source.type.kind}.equals takes different objects for the same. Make it compare metadata.`,
      'equals-ignores-identity',
      subject,
    );
  }
  if (lookups.some(({ found }) => found.includes(key))) return ok(`${when} returned it.`);
  if (lookups.some(({ found, foundCount }) => foundCount > found.length))
    return notChecked('The lookup returned more objects than the probe lists.');
  if (!inquiry.cached || (event && event.at >= reconcile.startedAt))
    return notChecked('The latest lookup ran before the object reached the cache.');
  const tried = listOf(lookups.flatMap((lookup) => lookup.tried));
  return broken(
    `${when} did not return it${tried ? `: it asked for ${tried}` : ''}.`,
    undefined,
    subjectOf(inquiry, 'lookup'),
  );
}
