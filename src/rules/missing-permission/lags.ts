// Manifests that follow others closely, and lack a little of what those grant. The use may be in a library.
import { type Group, groupsOf, indexOf } from '../../model/groups';
import type { Location } from '../../model/location';
import { describeRule, grants, type Permission, permissionsOf } from '../../model/rbac';
import type { Grant, Installation, Permissions, ResourceClass } from '../../model/wiring';
import { pluralOf, resourceOf } from '../../model/wiring-needs';
import { type Fault, list } from '../engine/source/common';
import { controllersOf, isOneOfSeveral } from '../../model/wiring-fit';
import { missesOf } from '../../model/wiring-misses';
import { andMore } from './folds';
import { insert, placeIn, together } from './rule-edits';
import { isDerived } from './shortfalls';

/** One that lacks a greater share of what it follows, on more than a few resources, is meant to differ. */
const MOST_LACKING = 0.1;
const FEW_RESOURCES = 3;

export function lagsOf(permissions: Permissions): Fault[] {
  const { installations } = permissions;
  const leader =
    installations.find(({ form }) => form === 'markers') ??
    installations.find(({ form, among }) => form === 'manifests' && !among);
  if (!leader) return [];
  const isMarked = leader.form === 'markers';
  const written = leader.grants
    .filter((grant) => (isMarked ? isMarker(grant) : grant.location?.file === leader.location?.file))
    .map(withoutNames);
  const typesNamed = indexOf(new Set(permissions.needs.map(({ type }) => type)), pluralOf);
  const primaries = controllersOf(permissions).flatMap(({ primary }) =>
    primary?.location ? pluralOf(primary) : [],
  );
  const declared = groupsOf(
    permissionsOf(written),
    ({ verb, group, resource }) => `${verb} ${group} ${resource}`,
  )
    .map(([first]) => first)
    .filter(({ verb, group, resource }) => !`${verb}${group}${resource}`.includes('*'))
    .filter(isServed)
    .filter(({ group }) => !/^v\d\w*$/.test(group))
    .filter(({ resource, verb }) => !(resource.endsWith('/status') && verb === 'get'))
    .filter((each) => !isInWrongGroup(each, typesNamed(each.resource.split('/')[0]!)));
  const byResource = groupsOf(declared, ({ group, resource }) => `${group} ${resource}`);
  const generated = installations.flatMap(({ form, grants }) => (form === 'generated' ? grants : []));
  const misses = missesOf(permissions, () => true);
  const lags = installations.flatMap((installation) => {
    const { form, open, grants: own, others, among } = installation;
    if (open || !(isMarked ? form !== 'markers' : form === 'chart')) return [];
    // The markers of several programs are shared out among their roles.
    const beside = form === 'generated' ? generated : form === 'chart' ? [] : (among?.grants ?? []);
    const rules = [...own, ...others, ...beside].map(withoutNames);
    const anyVerb = rules.map((rule) => [{ ...rule, verbs: ['*'] }]);
    const lacking = byResource
      .map((same) => {
        const naming = rules.filter((_, at) => grants(anyVerb[at]!, same[0]));
        const lacked = same.filter((permission) => !grants(naming, permission));
        return naming.length > 0 && lacked.every((each) => isScaffolded(each, primaries)) ? [] : lacked;
      })
      .filter((same) => same.length > 0);
    const isApart = lacking.length > FEW_RESOURCES && lacking.flat().length > declared.length * MOST_LACKING;
    if (isApart && (form !== 'generated' || isOneOfSeveral(installation, installations))) return [];
    const isTold = (resource: string): boolean =>
      misses.some((miss) => miss.installation === installation && resourceOf(miss.need) === resource) ||
      rules.some(({ resources }) => resources.some((name) => `${name.toLowerCase()}s` === resource));
    const untold = groupsOf(lacking, ([first]) => first!.resource).flatMap(([same]) =>
      isTold(same[0]!.resource) ? [] : [same],
    );
    const location = untold[0] && placeIn(installation, untold[0][0]!.resource);
    return location ? [{ installation, untold, location }] : [];
  });
  // What is generated is mended by a command of its own.
  const alike = groupsOf(lags, ({ installation, untold }) =>
    isDerived(installation) ? installation : JSON.stringify(untold),
  );
  return alike.map((same): Fault => {
    const [{ untold, location }, ...others] = same;
    const granting = written.find((rule) => grants([rule], untold[0]![0]!));
    const related: Fault['related'] = [
      [granting?.location, `This ${isMarked ? 'marker' : 'rule'} grants it.`],
      ...others.map(({ location }): [Location, string] => [location, 'It is lacking here too.']),
    ];
    const followers = same.map(({ installation }) => installation) as Group<Installation>;
    return { severity: 'hint', location, related, ...advice(leader, followers, untold) };
  });
}

/** Where a chart and plain manifests name the same resources, and one has lost a verb that no marker grants. */
export function driftsOf(permissions: Permissions): Fault[] {
  const { installations } = permissions;
  const [chart, plain] = ['chart', 'manifests'].map((form) =>
    installations.find((each) => each.form === form && !each.open && !each.among),
  );
  const markers = installations.find(({ form }) => form === 'markers');
  if (!chart || !plain || !markers) return [];
  const misses = missesOf(permissions, () => true);
  const drifts = [[chart, plain] as const, [plain, chart] as const].flatMap(([leader, follower]) => {
    const rules = [...follower.grants, ...follower.others].map(withoutNames);
    const lacking = permissionsOf(leader.grants).filter((each) => !grants(rules, each));
    return groupsOf(lacking, ({ group, resource }) => `${group} ${resource}`).map((same) => ({
      leader,
      follower,
      same,
      isNamed: rules.some((rule) => grants([{ ...rule, verbs: ['*'] }], same[0])),
    }));
  });
  if (drifts.length > FEW_RESOURCES) return [];
  return drifts.flatMap(({ leader, follower, same, isNamed }): Fault[] => {
    const { resource } = same[0];
    const isTold =
      same.some((each) => each.verb === '*' || grants(markers.grants.filter(isMarker), each)) ||
      misses.some(({ installation, need }) => installation === follower && resourceOf(need) === resource);
    const location = isNamed && !isTold && placeIn(follower, resource);
    return location ? [{ severity: 'hint', location, ...advice(leader, [follower], [same]) }] : [];
  });
}

/** It names one of the project's own kinds in another group, or any kind by a part of its group. Nothing should follow it. */
function isInWrongGroup({ group }: Permission, namesakes: ResourceClass[]): boolean {
  return (
    namesakes.length > 0 &&
    namesakes.every((type) =>
      type.location ? type.group && type.group !== group : type.group?.startsWith(`${group}.`),
    )
  );
}

/** The server has no other verbs for these subresources, so no request needs them. */
function isServed({ resource, verb }: Permission): boolean {
  if (resource.endsWith('/finalizers')) return verb === 'update';
  return !resource.endsWith('/status') || /^(get|update|patch)$/.test(verb);
}

/** Every scaffold grants these on a primary, and few operators use them. */
function isScaffolded({ resource, verb }: Permission, primaries: string[]): boolean {
  return primaries.includes(resource) && (verb === 'create' || verb === 'delete');
}

function isMarker({ insertion }: Grant): boolean {
  return insertion?.syntax === 'marker';
}

function withoutNames(rule: Grant): Grant {
  return { ...rule, resourceNames: [] };
}

/** `lacking` is by resource. */
function advice(
  leader: Installation,
  followers: Group<Installation>,
  lacking: Permission[][],
): Pick<Fault, 'message' | 'fixes' | 'subject'> {
  const rules = lacking.map((same) => ({
    apiGroups: [same[0]!.group],
    resources: [same[0]!.resource],
    verbs: same.map(({ verb }) => verb),
  }));
  const [resource, ...more] = rules.flatMap(({ resources }) => resources);
  const { verbs } = rules[0]!;
  const [lets, there] =
    leader.form === 'markers'
      ? ['The RBAC markers let', 'the markers']
      : [`${leader.title.replace(/^the /, 'The ')} lets`, leader.title];
  const titles = list(followers.map(({ title }) => title));
  const lag = `${lets} the operator ${list(verbs)} ${resource}, and ${titles} ${followers.length > 1 ? 'do' : 'does'} not.`;
  const [{ form }] = followers;
  if (form === 'generated') return { message: `${lag} Run "make manifests".` };
  if (form === 'snapshot') return { message: `${lag} Generate that file again.` };
  const edits = together(
    followers.flatMap(({ insertion }) => (insertion ? rules.map((rule) => insert(rule, insertion)) : [])),
  );
  const title = more.length > 0 ? 'Add the rules' : `Add a rule to ${list(verbs)} ${resource}`;
  return {
    message: `${lag} Add ${describeRule(rules[0]!)}, or take it from ${there} if it is not needed.${andMore(more)}`,
    fixes: edits.length > 0 ? [{ title, edits }] : [],
    subject: { kind: resource },
  };
}
