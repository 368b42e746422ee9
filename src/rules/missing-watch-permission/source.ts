import type { Fix } from '../../model/finding';
import type { Location } from '../../model/location';
import type { Grant, Permissions, ResourceClass } from '../../model/wiring';
import { type Fault, type SourceRule, wiringRule } from '../engine/source/common';

export const source: SourceRule = wiringRule('missing-watch-permission', function* ({ permissions }) {
  for (const each of permissions) yield* faultsOf(each);
});

function* faultsOf(permissions: Permissions): Iterable<Fault> {
  for (const { type: kind, location, startedBy, optional } of permissions.informers) {
    if (kind.group === undefined) continue;
    const how =
      startedBy === 'watch'
        ? `is watched${optional ? ' under a condition' : ''}`
        : startedBy === 'index'
          ? 'is indexed'
          : `is read from the cache, where even one ${startedBy} starts an informer`;
    const missing = ['list', 'watch'].filter((verb) => !isGranted(permissions.grants, kind, verb));
    if (missing.length === 0) continue;
    const marker = `+kubebuilder:rbac:groups=${kind.group || '""'},resources=${pluralOf(kind)},verbs=${missing.join(';')}`;
    const lacking = missing.filter((verb) => !isGranted(permissions.generated, kind, verb));
    yield {
      severity: optional || lacking.length === 0 ? 'hint' : 'warning',
      message: `${kind.kind} ${how}, but no RBAC marker lets the operator ${missing.join(' or ')} ${pluralOf(kind)}. ${effectOf(lacking)}. Add ${marker}.`,
      location,
      fixes: [addMarker(permissions, location, marker)],
      subject: { kind: kind.kind },
    };
  }
}

function effectOf(lacking: string[]): string {
  if (lacking.length === 0)
    return 'config/rbac/role.yaml allows it only until "make manifests" writes that file again';
  return lacking.includes('list')
    ? 'The informer will never sync, and whatever waits for it will hang'
    : 'The informer will get no events, and will list again and again';
}

function pluralOf({ kind, plural }: ResourceClass): string {
  const singular = kind.toLowerCase();
  if (plural) return plural;
  if (singular === 'endpoints') return singular;
  return /[^aeiou]y$/.test(singular)
    ? `${singular.slice(0, -1)}ies`
    : /(s|x|ch|sh)$/.test(singular)
      ? `${singular}es`
      : `${singular}s`;
}

function isGranted(grants: Grant[], kind: ResourceClass, verb: string): boolean {
  const allows = (granted: string[], wanted: string) => granted.includes('*') || granted.includes(wanted);
  // A custom resource's plural may be irregular, so anything that begins like it and is about as long counts.
  const resembles = (resource: string) =>
    kind.location !== undefined &&
    !kind.plural &&
    resource.startsWith(kind.kind.toLowerCase().slice(0, -2)) &&
    /^\w+$/.test(resource) &&
    resource.length <= kind.kind.length + 3;
  return grants.some(
    ({ groups, resources, verbs }) =>
      allows(groups, kind.group!) &&
      allows(verbs, verb) &&
      (allows(resources, pluralOf(kind)) || resources.some(resembles)),
  );
}

function addMarker({ markers }: Permissions, near: Location, marker: string): Fix {
  const { location, prefix, lineBreak } =
    markers.find((each) => each.location.file === near.file) ?? markers[0]!;
  return { title: 'Add the RBAC marker', edits: [{ ...location, newText: prefix + marker + lineBreak }] };
}
