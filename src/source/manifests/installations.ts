// Finds the ways in which one module's operator is installed.
import * as path from 'node:path';
import { groupsOf } from '../../model/groups';
import type { Grant, Installation, Need } from '../../model/wiring';
import { isCustom, isMet, permits, pluralOf } from '../../model/wiring-needs';
import { type Holding, isHeldBy } from './holdings';
import { isTemplated } from './template';
import { QUARKUS_MERGES, type Tree } from './trees';

/** A role that meets less of the needs than this, beside the best one, is that of a client of the operator's kinds. */
const LEAST_SHARE = 0.75;
/** A small operator's chart falls below that share for want of this many verbs. */
const FEW = 3;

export interface Generator {
  form: 'markers' | 'quarkus';
  grants: Grant[];
  insertion?: Installation['insertion'];
  open?: string;
  /** Nothing shows that its roles are the ones in use, so any that are written by hand take its place. */
  presumed?: boolean;
}

export function installationsOf(
  folder: string,
  needs: readonly Need[],
  trees: readonly Tree[],
  generator: Generator | undefined,
): Installation[] {
  const candidates = trees.flatMap(({ form, holdings }) => (form === 'aside' ? [] : holdings));
  const isMain = mainRuleTest(needs, grantsOf(candidates));
  const holdsPrimary = ({ grants }: Holding): boolean => grants.some(isMain);
  const own = trees.filter(({ form, holdings }) => form !== 'aside' && holdings.some(holdsPrimary));
  const spare = trees.filter((tree) => !own.includes(tree));
  const isMerged = ({ root }: Tree): boolean =>
    generator?.form === 'quarkus' && root === path.join(folder, QUARKUS_MERGES);
  const written = own
    .filter((tree) => !isMerged(tree))
    .map((tree) => {
      const anchors = tree.holdings.filter(holdsPrimary);
      const bound = anchors.filter(({ accounts }) => accounts.length > 0);
      const accounts = bound.flatMap((each) => each.accounts);
      const held = tree.holdings.filter((each) => accounts.length === 0 || isHeldBy(each, accounts));
      const main = largest(bound.length > 0 ? bound : anchors);
      const rule = main.grants.find(isMain)!;
      const isGenerated = generator?.form === 'markers' && tree.form === 'manifests' && isGeneratedRole(main);
      const file = rule.location?.file ?? tree.root;
      const name = (target: string): string =>
        path
          .relative(folder, target)
          .replaceAll(path.sep, '/')
          .replace(/^(\.\.\/)+/, '') || '.';
      const installation: Installation = {
        form: isGenerated ? 'generated' : tree.form === 'aside' ? 'manifests' : tree.form,
        title: tree.form === 'chart' ? `the chart ${name(tree.root)}` : name(file),
        grants: [...grantsOf(held), ...tree.patches, ...supplements(spare, accounts)],
        others: grantsOf(tree.holdings.filter((each) => !held.includes(each))),
        open: held.find(({ open }) => open)?.open,
        location: rule.location,
        insertion: isGenerated ? undefined : rule.insertion,
      };
      return { installation, main };
    });
  const all = written.map(({ installation }) => installation);
  if (generator && !(generator.presumed && all.length > 0 && !trees.some(isMerged))) {
    const generated = written.find(({ installation }) => installation.form === 'generated');
    const isByHand = ({ location }: Grant): boolean => location?.file !== generated?.main.role?.file;
    const merged = trees.filter(isMerged).flatMap(({ holdings }) => holdings);
    const beside = generated?.installation.grants.filter(isByHand) ?? supplements(spare, []);
    const { form, grants, insertion } = generator;
    all.unshift({
      form,
      title: form === 'markers' ? 'the RBAC markers' : 'the roles that Quarkus generates',
      grants: [...grants, ...beside, ...grantsOf(merged)],
      others: generated?.installation.others ?? [],
      open: generator.open ?? generated?.installation.open ?? merged.find(({ open }) => open)?.open,
      insertion,
    });
  }
  const broken = candidates.find(({ role }) => role?.broken);
  if (all.length === 0 && broken) {
    const { file, broken: location } = broken.role!;
    return [
      { form: 'manifests', title: path.basename(file), grants: [], others: [], open: broken.open, location },
    ];
  }
  const shares = all.map((installation) => shareMet(installation, needs));
  const best = Math.max(...shares.map(({ share }) => share));
  const kept = all.filter(({ form }, at) => {
    const { share, unmet } = shares[at]!;
    const isSurelyOwn = form === generator?.form || form === 'generated';
    return isSurelyOwn || share >= best * LEAST_SHARE || (form === 'chart' && unmet <= FEW);
  });
  // With nothing to build it from, a bundle or a file that installs everything is written by hand.
  return kept.every(({ form }) => form === 'snapshot')
    ? kept.map((each) => ({ ...each, form: 'manifests' }))
    : kept;
}

/**
 * A rule that names one of the operator's primaries and lets it be watched. Many roles name built-in kinds.
 * If there is none, that is the fault, and any rule in the API group of a primary of its own will do.
 */
function mainRuleTest(needs: readonly Need[], all: readonly Grant[]): (grant: Grant) => boolean {
  const primaries = needs.filter(({ use }) => use.action === 'watch' && use.as === 'primary');
  // Where no primary's kind is known, the kinds that the project declares stand in.
  const custom =
    primaries.length > 0
      ? primaries.filter(({ type }) => isCustom(type))
      : needs.filter(({ type }) => type.location);
  const names = (grant: Grant, { type }: Need): boolean =>
    grant.resources.includes(pluralOf(type)) ||
    (isCustom(type) && grant.apiGroups.includes(type.group ?? '?'));
  const watches = (grant: Grant): boolean =>
    (custom.length > 0 ? custom : primaries).some((need) => names(grant, need) && permits(grant, need));
  const isInGroup = ({ apiGroups }: Grant): boolean =>
    custom.some(({ type }) => type.location && apiGroups.includes(type.group ?? '?'));
  return all.some(watches) ? watches : isInGroup;
}

/** What manifests that install no operator add to one that runs under these accounts, or under one that is not known. */
function supplements(spare: readonly Tree[], accounts: readonly string[]): Grant[] {
  return spare.flatMap(({ form, holdings }) => {
    const held = holdings.filter((each) =>
      each.accounts.length === 0
        ? form === 'aside' || accounts.length === 0
        : accounts.length === 0 || isHeldBy(each, accounts) || each.accounts.some(mayBeOperator),
    );
    // Among examples, a role for every resource is there to spare its author the trouble.
    return grantsOf(held).filter(({ resources }) => form !== 'aside' || !resources.includes('*'));
  });
}

/** Of the needs of the controllers whose primaries it lets the operator list. */
function shareMet({ grants }: Installation, needs: readonly Need[]): { share: number; unmet: number } {
  const own = groupsOf(needs, ({ controller }) => controller?.id).flatMap((same) => {
    const type = same[0].controller?.primary;
    const runs = type && grants.some((grant) => permits(grant, { type, verb: 'list' }));
    return runs ? same.filter(({ doubtful }) => !doubtful) : [];
  });
  const distinct = [
    ...new Map(own.map((each) => [`${each.type.id} ${each.subresource} ${each.verb}`, each])).values(),
  ];
  const unmet = distinct.filter((need) => !isMet(grants, need)).length;
  return { share: 1 - unmet / Math.max(1, distinct.length), unmet };
}

/** The chart of a workload may give the operator its rights in that namespace, by a name that it computes. */
function mayBeOperator(account: string): boolean {
  return isTemplated(account) && /manager|controller|operator/i.test(account);
}

function isGeneratedRole({ role }: Holding): boolean {
  return role !== undefined && /[\\/]rbac[\\/](.*[\\/])?role\.yaml$/.test(role.file);
}

function largest(holdings: Holding[]): Holding {
  const size = ({ grants }: Holding): number =>
    grants.reduce((sum, { resources, verbs }) => sum + resources.length * verbs.length, 0);
  return holdings.reduce((a, b) => (size(b) > size(a) ? b : a));
}

function grantsOf(holdings: readonly Holding[]): Grant[] {
  return [...new Set(holdings.flatMap(({ grants }) => grants))];
}
