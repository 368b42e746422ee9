// What an operator's caches would gain and lose, if it ran with the selectors that its source has now.
import type { Reader } from '../../live/session';
import { groupsOf } from '../../model/groups';
import { keyOf } from '../../model/keys';
import type { Location } from '../../model/location';
import { selectionsOf } from '../../model/operator/selection';
import {
  formatRequirement,
  type Labels,
  matchesLabels,
  parseLabelSelector,
  type Selector,
} from '../../model/selector';
import type { SelectorUse, Wiring } from '../../model/wiring';
import { listOf } from '../../model/wording';
import { MAX_LIMIT } from '../../protocol/constants';
import type { ObjectSummary } from '../../protocol/objects';
import type { Controller, Source, State } from '../../protocol/state';
import { count, grouped } from '../core/text';
import { runningControllers } from './running-wiring';

/** A cache whose selector in the source is not the one that it runs with. */
export interface SelectorEdit {
  controller: Controller;
  source: Source;
  use: SelectorUse;
  selector: Selector;
}

/** Up to `MAX_LIMIT` objects of a cache's kind and namespaces, whatever their labels, or why there are none. */
export type Candidates =
  { objects: { key: string; labels: Labels }[]; isWhole: boolean } | { reason: string };

export interface Impact {
  edit: SelectorEdit;
  lost: string[];
  gained: string[];
  /** The primaries that one of the lost objects belongs to. */
  bereft: string[];
  /** Why there may be more of each. */
  lostGap?: string;
  gainedGap?: string;
}

export function selectorEdits(wiring: Wiring, state: State): SelectorEdit[] {
  return runningControllers(wiring, state).flatMap(({ controller, sources }) => {
    const edits = sources.flatMap(({ source, selector: use }) => {
      const parsed = use?.grammar === 'label' ? parseLabelSelector(use.text) : undefined;
      const isKnown =
        !source.unavailable?.some(({ what }) => what === 'labelSelector') &&
        selectionsOf(source).every(({ labelSelector }) => labelSelector === source.labelSelector);
      if (!use || !parsed?.ok || !isKnown || canonical(use.text) === canonical(source.labelSelector))
        return [];
      return { controller, source, use, selector: parsed.selector };
    });
    return groupsOf(edits, ({ source }) => source.id).map(([first]) => first);
  });
}

/** Where the selector's text is typed, which for a shared constant is not where it is used. */
export function typedAt({ use }: SelectorEdit): Location[] {
  return use.pieces.length > 0 ? use.pieces.map(({ location }) => location) : [use.location];
}

/** It asks nothing that depends on the selector, so a reader that remembers makes each keystroke free. */
export async function impactOf(
  reader: Reader,
  edit: SelectorEdit,
  candidatesOf: (source: Source) => Candidates,
): Promise<Impact> {
  const { source, selector } = edit;
  const cached = await reader.read('objects', { source: source.id, limit: MAX_LIMIT });
  const lost = cached.items.filter(({ labels }) => !matchesLabels(selector, labels));
  const running = parseLabelSelector(source.labelSelector ?? '');
  const candidates = source.labelSelector ? candidatesOf(source) : { objects: [], isWhole: true };
  const gained = ('objects' in candidates ? candidates.objects : []).filter(
    ({ labels }) =>
      matchesLabels(selector, labels) && !(running.ok && matchesLabels(running.selector, labels)),
  );
  const first = `Only the first ${grouped(MAX_LIMIT)} objects`;
  return {
    edit,
    lost: lost.map(({ key }) => key),
    gained: gained.map(({ key }) => key),
    bereft: lost.length > 0 ? await primariesOf(reader, edit, lost) : [],
    lostGap: cached.next === undefined ? undefined : `${first} of the cache were tried.`,
    gainedGap:
      'reason' in candidates
        ? candidates.reason
        : candidates.isWhole
          ? undefined
          : `${first} in the cluster were tried.`,
  };
}

/** By the operator's own index where it keeps one, and else by the owners that its mapper goes by. */
async function primariesOf(reader: Reader, edit: SelectorEdit, lost: ObjectSummary[]): Promise<string[]> {
  const { controller, source } = edit;
  const inputs = controller.inputs.filter((input) => input.source === source.id && input.role !== 'primary');
  const index = source.indexes.find(({ kind, status }) => kind === 'primary' && status === 'used');
  if (index && inputs.length > 0) {
    const keys = new Set(lost.map(({ key }) => key));
    const query = { source: source.id, index: index.name, by: 'object', limit: MAX_LIMIT } as const;
    const entries = (await reader.read('index', query)).items.filter(({ key }) => keys.has(key));
    return entries.flatMap(({ members, missingMembers }) =>
      members.filter((key) => !missingMembers?.includes(key)),
    );
  }
  if (!inputs.some(({ mapper }) => mapper?.kind === 'owner')) return [];
  const { kind, namespaced } = controller.type ?? {};
  return lost.flatMap(({ namespace, owners = [] }) =>
    owners
      .filter((owner) => owner.kind === kind)
      .map(({ name }) => keyOf({ namespace: namespaced === false ? undefined : namespace, name })),
  );
}

/** One short sentence each for the primaries, the losses and the gains, over all the caches of one selector. */
export function describeImpacts(impacts: readonly Impact[]): string[] {
  const describe = (verb: string, keysOf: (impact: Impact) => string[], isPartial: boolean): string => {
    const names = [
      ...new Set(
        impacts.flatMap((each) => keysOf(each).map((key) => `${each.edit.source.type.kind} ${key}`)),
      ),
    ];
    if (names.length === 0) return isPartial ? `Not known what it would ${verb}` : `Would ${verb} nothing`;
    const rest =
      names.length > 1 ? ` and ${isPartial ? 'at least ' : ''}${grouped(names.length - 1)} more` : '';
    return `Would ${verb} ${names[0]}${rest}`;
  };
  const bereft = new Set(impacts.flatMap((each) => each.bereft));
  const whom = bereft.size > 2 ? count(bereft.size, 'primary', 'primaries') : listOf(bereft);
  return [
    ...(bereft.size > 0 ? [`${whom} would lose a secondary`] : []),
    describe(
      'lose',
      ({ lost }) => lost,
      impacts.some(({ lostGap }) => lostGap),
    ),
    describe(
      'gain',
      ({ gained }) => gained,
      impacts.some(({ gainedGap }) => gainedGap),
    ),
  ];
}

/** A client may reorder and respace what it was given. */
export function canonical(text = ''): string {
  const parsed = parseLabelSelector(text);
  if (!parsed.ok) return text;
  const requirements = parsed.selector.requirements.map((each) => ({
    ...each,
    values: each.values.toSorted(),
  }));
  return requirements.map(formatRequirement).sort().join(',');
}
