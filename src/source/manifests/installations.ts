// Finds the ways in which one module's operator is installed.
import * as path from 'node:path';
import { groupsOf } from '../../model/groups';
import type { Grant, Installation, Need } from '../../model/wiring';
import { isCustom, isMet, permits, pluralOf } from '../../model/wiring-needs';
import { alternativesTo, beyondNamespace } from './alternatives';
import { type Holding, isHeldBy } from './holdings';
import { addedByRewriting } from './scripts';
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
  awaited?: boolean;
  /** Nothing shows that its roles are the ones in use, so any that are written by hand take its place. */
  presumed?: boolean;
  /** The project turns a part of its roles off, which is a sign that they are kept elsewhere. */
  disowned?: boolean;
  /** The words of a script that rewrites its output. */
  rewriting?: string[];
}

export function installationsOf(
  folder: string,
  needs: readonly Need[],
  trees: readonly Tree[],
  generator: Generator | undefined,
): { installations: Installation[]; delegated: Grant[] } {
  const candidates = trees.flatMap(({ form, holdings }) => (form === 'aside' ? [] : holdings));
  const isMain = mainRuleTest(needs, grantsOf(candidates));
  const holdsPrimary = ({ grants }: Holding): boolean => grants.some(isMain);
  const own = trees.filter(({ form, holdings }) => form !== 'aside' && holdings.some(holdsPrimary));
  const spare = trees.filter((tree) => !own.includes(tree));
  const delegated = spare.flatMap(({ embedded, holdings }) => (embedded ? grantsOf(holdings) : []));
  const isMerged = ({ root }: Tree): boolean =>
    generator?.form === 'quarkus' && root === path.join(folder, QUARKUS_MERGES);
  // A bundle also holds roles for the operator's users, each in a file of its own.
  const isForUsers = ({ form, root, holdings }: Tree): boolean =>
    form === 'snapshot' &&
    holdings.every(({ accounts }) => accounts.length === 0) &&
    own.some((other) => other.root !== root && path.dirname(other.root) === path.dirname(root));
  // And it may hold a binding in a file of its own.
  const onlyBinds = ({ form, root, holdings }: Tree): boolean =>
    form === 'snapshot' && holdings.every(({ role }) => role?.file !== root);
  const written = withoutStrangers(
    own
      .filter((tree) => !isMerged(tree) && !isForUsers(tree) && !onlyBinds(tree))
      .flatMap((tree) => writtenIn(tree, { folder, needs, isMain, spare, generator })),
    needs,
  );
  const all = written.map(({ installation }) => installation);
  const isReplaced = generator?.presumed && (all.length > 0 || generator.disowned) && !trees.some(isMerged);
  if (generator && !isReplaced) {
    const generated = written.find(({ installation }) => installation.form === 'generated');
    const isByHand = ({ location }: Grant): boolean => location?.file !== generated?.main.role?.file;
    const merged = trees.filter(isMerged).flatMap(({ holdings }) => holdings);
    const beside = generated?.installation.grants.filter(isByHand) ?? supplements(spare, []);
    const { form, grants, rewriting = [] } = generator;
    const scripted = addedByRewriting(generated?.installation.grants ?? [], grants, rewriting);
    // Their output is there, and the operator's account is given other roles in its place.
    const isPassedOver = (each: Holding): boolean =>
      isGeneratedRole(each) && holdsPrimary(each) && each.accounts.length === 0;
    const awaited =
      generator.awaited && !own.some(({ holdings }) => !generated && holdings.some(isPassedOver));
    // A project that writes its rules for Quarkus to merge is given the next one there too.
    const insertion = (generator.presumed && grantsOf(merged).find(isMain)?.insertion) || generator.insertion;
    all.unshift({
      form,
      title: form === 'markers' ? 'the RBAC markers' : 'the roles that Quarkus generates',
      grants: [...grants, ...beside, ...scripted, ...grantsOf(merged)],
      others: generated?.installation.others ?? [],
      open: generator.open ?? generated?.installation.open ?? merged.find(({ open }) => open)?.open,
      awaited,
      insertion,
    });
  }
  const broken = candidates.find(({ role }) => role?.broken);
  if (all.length === 0 && broken) {
    const { file, broken: location } = broken.role!;
    const unread = { title: path.basename(file), grants: [], others: [], open: broken.open, location };
    return { installations: [{ form: 'manifests', ...unread }], delegated };
  }
  const byController = groupsOf(needs, ({ controller }) => controller?.id).map((same) => ({
    primary: same[0].controller?.primary,
    sure: distinctNeeds(same.filter(({ doubtful }) => !doubtful)),
  }));
  const shares = all.map((installation) => shareMet(installation, byController));
  const best = Math.max(...shares.map(({ share }) => share));
  const kept = all.filter(({ form }, at) => {
    const { share, unmet } = shares[at]!;
    const isSurelyOwn = form === generator?.form || form === 'generated';
    return isSurelyOwn || share >= best * LEAST_SHARE || (form === 'chart' && unmet <= FEW);
  });
  // With nothing to build it from, a bundle or a file that installs everything is written by hand.
  const installations = kept.every(({ form }) => form === 'snapshot')
    ? kept.map((each): Installation => ({ ...each, form: 'manifests' }))
    : kept;
  return { installations, delegated };
}

interface Module {
  folder: string;
  needs: readonly Need[];
  isMain: (grant: Grant) => boolean;
  /** The trees that install no operator. */
  spare: readonly Tree[];
  generator?: Generator;
}

/** One for the tree's main role, and one for each role that stands in for that. */
function writtenIn(
  tree: Tree,
  { folder, needs, isMain, spare, generator }: Module,
): { installation: Installation; main: Holding }[] {
  const anchors = tree.holdings.filter(({ grants }) => grants.some(isMain));
  const bound = anchors.filter(({ accounts }) => accounts.length > 0);
  const accounts = bound.flatMap((each) => each.accounts);
  const held = tree.holdings.filter(
    (each) => accounts.length === 0 || isHeldBy(each, accounts) || isOperatorsAdmin(each),
  );
  const candidates = bound.length > 0 ? bound : anchors;
  const isClusterScoped = clusterScopeTest(needs);
  const first = largest(candidates);
  const mains = [first, ...alternativesTo(first, candidates, isClusterScoped)];
  const name = (target: string): string =>
    path
      .relative(folder, target)
      .replaceAll(path.sep, '/')
      .replace(/^(\.\.\/)+/, '') || '.';
  return mains.map((main) => {
    const rivals = held.filter(({ role }) => role !== main.role && mains.some((each) => each.role === role));
    const rule = main.grants.find(isMain)!;
    const isGenerated =
      generator?.form === 'markers' &&
      !generator.presumed &&
      tree.form === 'manifests' &&
      isGeneratedRole(main);
    const file = rule.location?.file ?? tree.root;
    const whole = tree.form === 'chart' ? `the chart ${name(tree.root)}` : name(file);
    const isOne = mains.length === 1;
    const installation: Installation = {
      form: isGenerated ? 'generated' : tree.form === 'aside' ? 'manifests' : tree.form,
      title: isOne ? whole : `the ${main.role?.namespaced ? 'Role' : 'ClusterRole'} in ${name(file)}`,
      grants: [
        ...grantsOf(held.filter((each) => !rivals.includes(each))),
        ...(main.role?.namespaced ? beyondNamespace(grantsOf(rivals), isClusterScoped) : []),
        ...tree.patches,
        ...supplements(spare, accounts),
      ],
      others: grantsOf(tree.holdings.filter((each) => !held.includes(each))),
      among: isOne
        ? undefined
        : {
            title: tree.form === 'chart' ? whole : `the roles in ${name(tree.root)}`,
            count: mains.length,
            grants: grantsOf(rivals),
          },
      open: held.find(({ open }) => open)?.open,
      strays: tree.strays,
      location: rule.location,
      insertion: isGenerated ? undefined : rule.insertion,
      accounts: main === first && !isGenerated ? accountsIn(tree, spare, name) : undefined,
    };
    return { installation, main };
  });
}

/** Roles that know none of the project's own API groups are for other software, which watches a kind that the operator does too. */
function withoutStrangers<T extends { installation: Installation }>(all: T[], needs: readonly Need[]): T[] {
  const groups = new Set(
    needs.flatMap(({ controller: own }) => (own?.primary?.location && own.primary.group) || []),
  );
  const knowing = all.filter(({ installation: { grants } }) =>
    grants.some(({ apiGroups }) => apiGroups.some((group) => group === '*' || groups.has(group))),
  );
  return knowing.length > 0 ? knowing : all;
}

/** Undefined unless it has several. */
function accountsIn(
  tree: Tree,
  spare: readonly Tree[],
  name: (file: string) => string,
): Installation[] | undefined {
  const names = new Set(tree.holdings.flatMap(({ accounts }) => accounts).filter((each) => each !== '*'));
  if (names.size < 2 || tree.form === 'snapshot' || tree.holdings.some(isOperatorsAdmin)) return undefined;
  return [...names].flatMap((account): Installation[] => {
    const held = tree.holdings.filter((each) => isHeldBy(each, [account]));
    const unbound = tree.holdings.filter(({ accounts }) => accounts.length === 0);
    const rule = largest(held).grants.find(({ location }) => location);
    if (!rule?.location) return [];
    return [
      {
        form: tree.form === 'chart' ? 'chart' : 'manifests',
        title: `the roles of the account in ${name(rule.location.file)}`,
        grants: [...grantsOf([...held, ...unbound]), ...tree.patches, ...supplements(spare, [account])],
        others: [],
        open: held.find(({ open }) => open)?.open,
        location: rule.location,
        insertion: rule.insertion,
      },
    ];
  });
}

/** By the name of a resource, for kinds that the code may not be seen to use. */
function clusterScopeTest(needs: readonly Need[]): (resource: string) => boolean {
  const used = needs.flatMap(({ type }) => (type.scope === 'cluster' ? [pluralOf(type)] : []));
  const builtIn =
    /^(namespaces|nodes|persistentvolumes|customresourcedefinitions|apiservices|cluster\w+|\w+(classes|reviews|webhookconfigurations))$/;
  return (resource) => {
    const [plural = ''] = resource.split('/');
    return used.includes(plural) || builtIn.test(plural);
  };
}

/**
 * A rule that names one of the operator's primaries and lets it be watched. Many roles name built-in kinds.
 * If there is none, that is the fault, and a rule in the API group of a primary of its own will do, unless it only
 * reads another kind by name, or is for subresources alone, as that of a client is.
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
  const isInGroup = ({ apiGroups, resources, verbs }: Grant): boolean =>
    custom.some(
      ({ type }) =>
        type.location &&
        apiGroups.includes(type.group ?? '?') &&
        resources.some(
          (name) =>
            (name.split('/')[0] === pluralOf(type) && /^[^/]+(\/(status|finalizers))?$/.test(name)) ||
            (!name.includes('/') && verbs.some((verb) => verb !== 'get')),
        ),
    );
  const isBoundless = (grant: Grant): boolean =>
    !!grant.spellings?.[0] &&
    [grant.apiGroups, grant.resources, grant.verbs].every((list) => list.includes('*'));
  return [watches, isInGroup].find((test) => all.some(test)) ?? isBoundless;
}

/** What manifests that install no operator add to one that runs under these accounts, or under one that is not known. */
function supplements(spare: readonly Tree[], accounts: readonly string[]): Grant[] {
  return spare.flatMap(({ form, holdings, embedded, nested }) => {
    const held = holdings.filter((each) =>
      embedded || nested
        ? each.accounts.some((account) => account !== '*' && accounts.includes(account))
        : each.accounts.length === 0
          ? form === 'aside' || accounts.length === 0
          : accounts.length === 0 || isHeldBy(each, accounts) || each.accounts.some(mayBeOperator),
    );
    // Among examples, a role for every resource is there to spare its author the trouble.
    return grantsOf(held).filter(({ resources }) => form !== 'aside' || !resources.includes('*'));
  });
}

/** Of the needs of the controllers whose primaries it lets the operator list. */
function shareMet(
  { grants }: Installation,
  byController: { primary?: Need['type']; sure: Need[] }[],
): { share: number; unmet: number } {
  const distinct = distinctNeeds(
    byController.flatMap(({ primary: type, sure }) =>
      type && grants.some((grant) => permits(grant, { type, verb: 'list' })) ? sure : [],
    ),
  );
  const unmet = distinct.filter((need) => !isMet(grants, need)).length;
  return { share: 1 - unmet / Math.max(1, distinct.length), unmet };
}

function distinctNeeds(needs: Need[]): Need[] {
  return [
    ...new Map(needs.map((each) => [`${each.type.id} ${each.subresource} ${each.verb}`, each])).values(),
  ];
}

/** The chart of a workload may give the operator its rights in that namespace, by a name that it computes. */
function mayBeOperator(account: string): boolean {
  return isTemplated(account) && /manager|controller|operator/i.test(account);
}

/** An overlay may run the operator under an account of its own, which may do anything. */
function isOperatorsAdmin({ role, grants, accounts }: Holding): boolean {
  return (
    !role &&
    grants.some(({ verbs }) => verbs.includes('*')) &&
    accounts.some((name) => name.endsWith('operator'))
  );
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
