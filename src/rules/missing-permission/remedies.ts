// How a finding says who lacks a permission, and how it is added.
import type { Edit, Fix } from '../../model/finding';
import type { Location } from '../../model/location';
import { describeRule, type PolicyRule } from '../../model/rbac';
import type { Insertion, Installation, Need } from '../../model/wiring';
import { resourceOf } from '../../model/wiring-needs';
import { type Fault, list } from '../engine/source/common';
import type { Lack, Shortfall } from './shortfalls';

/** `use` says what the operator does, and `effect` what comes of a refusal. */
export function faultOf(shortfall: Shortfall, use: string, effect: string): Fault {
  const { need, severity, lacking } = shortfall;
  const fromMarkers = lacking.some(({ installation }) => installation.form === 'markers');
  // What is generated from the markers lacks what they lack.
  const named = lacking.filter(
    ({ installation: { form } }) => !fromMarkers || !/generated|snapshot/.test(form),
  );
  const output = shortfall.granting.find(({ form }) => form === 'generated');
  const consequence =
    fromMarkers && output && named.length === 1
      ? `${output.title} allows it only until "make manifests" writes that file again`
      : named.every(({ onlyAtHome }) => onlyAtHome)
        ? `In any other: ${effect[0]!.toLowerCase()}${effect.slice(1)}`
        : effect;
  return {
    severity,
    message: `${use}, but ${lackOf(shortfall, named)}. ${consequence}. ${adviceFor(need, named)}`,
    location: need.use.location,
    related: named.map(({ installation: { location, title } }) => [
      location,
      `The operator's rules in ${title}.`,
    ]),
    fixes: [fixFor(need, named)],
    subject: { kind: need.type.kind },
  };
}

function lackOf({ need, verbs }: Shortfall, lacks: Lack[]): string {
  const places = lacks.map(({ installation }) => installation).filter(({ form }) => form !== 'markers');
  const subjects = [
    ...(places.length < lacks.length ? ['RBAC marker'] : []),
    ...(places.length > 0
      ? [
          `rule in ${list(
            places.map(({ title }) => title),
            'disjunction',
          )}`,
        ]
      : []),
  ];
  const where = lacks.every(({ onlyAtHome }) => onlyAtHome) ? ' outside its own namespace' : '';
  return `no ${subjects.join(' and no ')} lets the operator ${list(verbs, 'disjunction')} ${resourceOf(need)}${where}`;
}

function adviceFor(need: Need, lacks: Lack[]): string {
  const lack = lacks.find(({ installation: { form } }) => !/generated|snapshot/.test(form));
  if (!lack)
    return lacks.some(({ installation }) => installation.form === 'generated')
      ? 'The markers allow it, so run "make manifests".'
      : 'Generate that file again.';
  const slip = slipIn(lack.installation, need);
  if (slip) return `A rule there names "${slip.written}": change that to "${resourceOf(need)}".`;
  const rule = ruleFor(need, lack);
  if (!rule) return `Add a rule for it, in the API group of ${need.type.kind}.`;
  const { form, insertion } = lack.installation;
  if (form === 'markers') return `Add ${spell(rule, 'marker')}.`;
  return `Add ${form === 'quarkus' && insertion ? spell(rule, insertion.syntax).replace(/^@[a-z.]+/, '@') : describeRule(rule)}.`;
}

function fixFor(need: Need, lacks: Lack[]): Fix | undefined {
  const mended = lacks.flatMap((lack) => {
    const edit = /generated|snapshot/.test(lack.installation.form) ? undefined : editFor(need, lack);
    return edit ? [{ edit, form: lack.installation.form }] : [];
  });
  if (mended.length === 0) return undefined;
  // Two installations may share a file.
  const edits = [
    ...new Map(mended.map(({ edit }) => [JSON.stringify([edit.file, edit.range]), edit])).values(),
  ];
  const onlyMarkers = mended.every(({ form }) => form === 'markers');
  return { title: onlyMarkers ? 'Add the RBAC marker' : `Grant it on ${resourceOf(need)}`, edits };
}

function editFor(need: Need, lack: Lack): Edit | undefined {
  const { installation } = lack;
  const slip = slipIn(installation, need);
  if (slip) {
    const { start, end } = slip.location.range;
    const isQuoted = end.character - start.character > slip.written.length;
    return { ...slip.location, newText: isQuoted ? `"${resourceOf(need)}"` : resourceOf(need) };
  }
  const near = installation.grants.findLast(
    ({ insertion }) => insertion?.location.file === need.use.location.file,
  );
  const insertion = near?.insertion ?? installation.insertion;
  const rule = ruleFor(need, lack);
  if (!insertion || !rule) return undefined;
  const { location, syntax, before, after } = insertion;
  const lines = spell(rule, syntax).split('\n');
  return { ...location, newText: lines.map((line) => before + line + after).join('') };
}

/** A rule that would do, had it the plural in place of the kind's name. */
function slipIn({ grants }: Installation, need: Need): { written: string; location: Location } | undefined {
  const { type, verb, subresource } = need;
  const slips = [type.kind, resourceOf(need)].map((name) => name.toLowerCase());
  for (const { apiGroups, resources, verbs, spellings } of subresource ? [] : grants) {
    const at = resources.findIndex((name) => name !== resourceOf(need) && slips.includes(name.toLowerCase()));
    const location = spellings?.[at];
    if (location && apiGroups.includes(type.group ?? '?') && (verbs.includes(verb) || verbs.includes('*')))
      return { written: resources[at]!, location };
  }
  return undefined;
}

function ruleFor(need: Need, { installation, verbs }: Lack): PolicyRule | undefined {
  const resource = resourceOf(need);
  const naming = installation.grants.filter(({ resources }) =>
    resources.includes(resourceOf({ type: need.type })),
  );
  const groups = new Set(naming.flatMap(({ apiGroups }) => apiGroups));
  const group = need.type.group ?? (groups.size === 1 ? [...groups][0] : undefined);
  return group === undefined ? undefined : { apiGroups: [group], resources: [resource], verbs };
}

function spell(
  { apiGroups: [group], resources: [resource], verbs }: PolicyRule,
  syntax: Insertion['syntax'],
): string {
  if (syntax === 'marker')
    return `+kubebuilder:rbac:groups=${group || '""'},resources=${resource},verbs=${verbs.join(';')}`;
  const [groups, resources, quoted] = [[group], [resource], verbs].map((items) =>
    items.map((item) => JSON.stringify(item)).join(', '),
  );
  return syntax === 'yaml'
    ? `- apiGroups: [${groups}]\n  resources: [${resources}]\n  verbs: [${quoted}]`
    : `@${syntax.annotation}(apiGroups = ${groups}, resources = ${resources}, verbs = {${quoted}})`;
}
