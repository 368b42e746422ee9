import type { GoModuleWiring } from '../../../model/wiring-go';
import type { Fault } from './common';

/** Built-in kinds whose `metadata.generation` the API server never sets, by group. */
export const kindsWithoutGeneration: ReadonlyMap<string, string[]> = new Map([
  [
    '',
    [
      'ConfigMap',
      'Secret',
      'Service',
      'ServiceAccount',
      'Namespace',
      'Node',
      'Endpoints',
      'PersistentVolumeClaim',
    ],
  ],
  ['rbac.authorization.k8s.io', ['Role', 'RoleBinding', 'ClusterRole', 'ClusterRoleBinding']],
]);

export function* generationFilterDropsUpdates({ controllers }: GoModuleWiring): Iterable<Fault> {
  for (const { name, watches } of controllers) {
    const affected = watches.filter(
      ({ kind, generationFilter }) =>
        generationFilter &&
        kind?.group !== undefined &&
        kindsWithoutGeneration.get(kind.group)?.includes(kind.kind),
    );
    // One WithEventFilter is one fault, however many watches it covers.
    const shared = affected.filter(({ generationFilter }) => generationFilter?.everyWatch);
    for (const group of [
      shared,
      ...affected.filter((watch) => !shared.includes(watch)).map((watch) => [watch]),
    ]) {
      const filter = group[0]?.generationFilter;
      if (!filter) continue;
      const kinds = [...new Set(group.map(({ kind }) => kind!.kind))];
      const advice = filter.everyWatch
        ? 'WithEventFilter applies to every watch: pass the predicate to For with builder.WithPredicates.'
        : 'Use ResourceVersionChangedPredicate, or compare the fields that matter.';
      yield {
        severity: 'warning',
        message:
          `${new Intl.ListFormat('en-GB').format(kinds)} objects have no generation, so GenerationChangedPredicate drops every update of them, ` +
          `and ${name ? `the ${name} controller` : 'the controller'} will not notice when one is edited. ${advice}`,
        location: filter.location,
        related: group.map(({ kind, location }) => ({ location, message: `${kind!.kind} is watched here.` })),
        fixes: filter.fix && [filter.fix],
        subject: { controller: name, kind: kinds[0] },
      };
    }
  }
}
