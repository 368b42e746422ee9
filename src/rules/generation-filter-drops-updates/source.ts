import type { SourceWiring } from '../../model/wiring';
import { aboutSource, nameOf } from '../../model/wiring-subjects';
import { controllerRule, kindOf, list, type SourceRule } from '../engine/source/common';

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

export const source: SourceRule = controllerRule('generation-filter-drops-updates', function* (controller) {
  const affected = controller.sources.filter((source) => source.generationFilter && lacksGeneration(source));
  // One filter for the whole controller is one fault, however many sources it covers.
  const shared = affected.filter(({ generationFilter }) => generationFilter?.shared);
  const own = affected.filter((source) => !shared.includes(source));
  for (const group of [shared, ...own.map((source) => [source])]) {
    const filter = group[0]?.generationFilter;
    if (!filter) continue;
    const advice = filter.shared
      ? 'WithEventFilter applies to every watch: pass the predicate to For with builder.WithPredicates.'
      : 'Use ResourceVersionChangedPredicate, or compare the fields that matter.';
    yield {
      severity: 'warning',
      message:
        `${list([...new Set(group.map(kindOf))])} objects have no generation, so GenerationChangedPredicate drops every update of them, ` +
        `and ${nameOf(controller)} will not notice when one is edited. ${advice}`,
      location: filter.location,
      related: group.map((source) => [source.location, `${kindOf(source)} is watched here.`]),
      fixes: [filter.fix],
      subject: aboutSource(group[0]!),
    };
  }
});

function lacksGeneration({ type }: SourceWiring): boolean {
  return type?.group !== undefined && kindsWithoutGeneration.get(type.group)?.includes(type.kind) === true;
}
