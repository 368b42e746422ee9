import type {
  ConditionKind,
  ConditionWiring,
  CreatedObject,
  DependentTraits,
  DependentWiring,
} from '../../../model/wiring';
import { instantiateUnseen } from '../evaluator/objects';
import { booleanOf, classOf, optionsOf, UNKNOWN, type Value } from '../evaluator/values';
import { Dictionary } from '../library/dictionary';
import { annotationNamed, type ClassInfo } from '../syntax/class-info';
import type { Syntax } from '../syntax/syntax';
import { type Analysis, classId } from './analysis';
import { DEFAULT_NAME_KEY, DEFAULT_NAMESPACE_KEY, DEFAULT_TYPE_KEY } from './api';
import { describeCreated } from './created';
import type { Dependent } from './dependent';
import { imports, insert } from './edits';
import { isAnnotated } from './managed';
import { addedTo } from './observations';
import type { Setting } from './settings';
import type { WorkflowNode } from './workflow';

/** What a dependent's class and conditions say. Names and sources are the workflow's business. */
export function describeDependent(analysis: Analysis, node: WorkflowNode): DependentWiring {
  const conditions = Object.fromEntries(
    Object.entries(node.conditions).map(([kind, setting]) => [
      kind,
      describeCondition(analysis, setting, kind as ConditionKind),
    ]),
  );
  const described = {
    location: node.at.location,
    registration: node.at.location,
    conditions,
    dependsOn: [],
    desired: [],
  };
  if (!node.dependent) return described;
  const { info } = node.dependent;
  const dependent = analysis.dependent(node.dependent);
  const type = analysis.resources.describe(dependent.type);
  const traits = analysis.types.isFullyKnown(info) ? traitsOf(analysis, dependent) : undefined;
  analysis.dependentClasses.add(classId(info));
  return {
    ...described,
    location: info.nameNode.location,
    className: info.binaryName,
    kind: type?.kind,
    type,
    traits,
    desired: traits ? desiredOf(analysis, dependent, traits) : [],
  };
}

function traitsOf(analysis: Analysis, dependent: Dependent): DependentTraits {
  const { instance, settings } = dependent;
  const override = analysis.types.method(instance.info, 'addOwnerReference', 0)?.node.field('name');
  const addsReference = override && booleanOf(analysis.call(instance, 'addOwnerReference', [], override));
  return {
    kubernetes: dependent.is('KubernetesDependentResource'),
    garbageCollected: dependent.is('GarbageCollected'),
    creates: dependent.is('Creator'),
    updates: dependent.is('Updater'),
    deletes: dependent.is('Deleter'),
    bulk: dependent.is('BulkDependentResource'),
    findsOwnObject:
      dependent.open ||
      dependent.hasDiscriminator ||
      settings?.open === true ||
      settings?.get('ResourceDiscriminator') !== undefined ||
      dependent.overrides('getSecondaryResource', 'reconcile'),
    customSource:
      dependent.open ||
      dependent.handedSource ||
      dependent.overrides('eventSource', 'createEventSource', 'initEventSource', 'resolveEventSource'),
    customReferences:
      (override !== undefined && addsReference !== false) ||
      dependent.overrides(
        'addReferenceHandlingMetadata',
        'addSecondaryToPrimaryMapperAnnotations',
        'addMetadata',
        'create',
        'handleCreate',
        'prepare',
      ),
    customWrites: dependent.overrides(
      'reconcile',
      'create',
      'update',
      'delete',
      'handleCreate',
      'handleUpdate',
      'handleDelete',
    ),
    dropsOwnerReference: addsReference === false ? override?.location : undefined,
  };
}

function desiredOf(analysis: Analysis, dependent: Dependent, traits: DependentTraits): CreatedObject[] {
  const { instance } = dependent;
  const name = traits.bulk ? 'desiredResources' : 'desired';
  const at = analysis.types.method(instance.info, name, 2)?.node.field('name');
  if (!at) return [];
  const result = analysis.call(instance, name, analysis.reconcileArguments, at);
  if (!traits.kubernetes || !traits.creates) return [];
  const objects = optionsOf(result).flatMap((option) =>
    traits.bulk && option instanceof Dictionary
      ? option.entries.flatMap(({ value }) => optionsOf(value))
      : [option],
  );
  return objects.flatMap((object) => {
    const created = describeCreated(object, instance.info.label, at);
    return created ? [asSent(created, dependent, traits)] : [];
  });
}

/** The object after JOSDK, or an override, has added to it. */
function asSent(created: CreatedObject, dependent: Dependent, traits: DependentTraits): CreatedObject {
  if (traits.customReferences) {
    // An override of the annotations alone leaves the rest as it is.
    const onlyAnnotates = !dependent.overrides(
      'addReferenceHandlingMetadata',
      'addMetadata',
      'create',
      'handleCreate',
      'prepare',
    );
    return onlyAnnotates
      ? { ...created, annotations: undefined, ownerReference: undefined }
      : { location: created.location, by: created.by };
  }
  if (traits.garbageCollected)
    return traits.dropsOwnerReference ? created : { ...created, ownerReference: true };
  const added = [DEFAULT_NAME_KEY, DEFAULT_NAMESPACE_KEY, DEFAULT_TYPE_KEY].map((key) => ({ key }));
  const { annotations } = created;
  return {
    ...created,
    annotations: annotations && { ...annotations, entries: [...annotations.entries, ...added] },
  };
}

function describeCondition(analysis: Analysis, { value, at }: Setting, kind: ConditionKind): ConditionWiring {
  const { machine, observations } = analysis;
  const info = classOf(value)?.info;
  const condition = info ? machine.run(() => instantiateUnseen(machine, info, 'fewest')) : value;
  const described = {
    location: at.location,
    className: condition.kind === 'instance' ? condition.info.binaryName : undefined,
  };
  if (condition.kind !== 'instance' && condition.kind !== 'closure') return described;
  let outcome: Value = UNKNOWN;
  const [read] = addedTo(observations.primaryReads, () => {
    outcome = analysis.call(condition, 'isMet', [UNKNOWN, ...analysis.reconcileArguments], at);
  });
  const varies = kind === 'activation' && booleanOf(outcome) === undefined;
  return { ...described, constant: booleanOf(outcome), readsPrimary: varies ? read?.location : undefined };
}

/** A superclass's annotation, for a managed dependent that has none. */
export function ignoredAnnotation(
  analysis: Analysis,
  dependent: Dependent,
): DependentWiring['ignoredAnnotation'] {
  const { info } = dependent.instance;
  if (
    dependent.open ||
    dependent.borrows ||
    dependent.settings ||
    annotationNamed(info.node, 'KubernetesDependent')
  )
    return undefined;
  const hierarchy = analysis.types.hierarchy(info);
  const parent = hierarchy.find(isAnnotated);
  if (!parent || hierarchy.some(({ node }) => node.code.includes('configureWith'))) return undefined;
  const annotation = annotationNamed(parent.node, 'KubernetesDependent')!;
  return { className: parent.label, location: annotation.location, fix: copyFix(annotation, info) };
}

function copyFix(
  annotation: Syntax,
  { file, node }: ClassInfo,
): NonNullable<DependentWiring['ignoredAnnotation']>['fix'] {
  // Constants and classes that the annotation names may be out of reach in the other file.
  const isSelfContained = !/[\p{L}_$]/u.test(annotation.code.replace(/@\w+|\w+\s*=|\b(true|false)\b/g, ''));
  if (!isSelfContained && annotation.file !== file) return undefined;
  const needed = [
    'io.javaoperatorsdk.operator.processing.dependent.kubernetes.KubernetesDependent',
    ...['Informer', 'Field']
      .filter((name) => annotation.code.includes(`@${name}`))
      .map((name) => `io.javaoperatorsdk.operator.api.config.informer.${name}`),
  ];
  const copy = insert(file, node.start, annotation.text + file.newline + file.indentAt(node.start));
  return { title: 'Copy the annotation to this class', edits: [...imports(file, ...needed), copy] };
}
