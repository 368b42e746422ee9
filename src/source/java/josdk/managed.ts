import type { ControllerWiring } from '../../../model/wiring';
import { instantiateUnseen } from '../evaluator/objects';
import { classOf, type Instance, stringOf, text } from '../evaluator/values';
import { annotationNamed, attribute, type ClassInfo, elementsOf } from '../syntax/class-info';
import type { Syntax } from '../syntax/syntax';
import type { Analysis } from './analysis';
import { copyAnnotation } from './edits';
import { type Setting, Settings } from './settings';
import { conditionKinds, type WorkflowNode } from './workflow';

export interface ManagedNode extends WorkflowNode {
  /** The name that others refer to it by: the given one, or that of its class. */
  effectiveName: Setting;
  borrows?: Setting;
}

/** The nearest such annotation on the class or a superclass. Quarkus looks at the class alone. */
export function inheritedAnnotation(analysis: Analysis, name: string): Syntax | undefined {
  const holder = holderOf(analysis, name);
  const applies = holder === analysis.subject || analysis.framework.host !== 'quarkus';
  return holder && applies ? annotationNamed(holder.node, name) : undefined;
}

export function ignoredAnnotations(analysis: Analysis): ControllerWiring['ignoredAnnotations'] {
  return ['ControllerConfiguration', 'Workflow'].flatMap((name) => {
    const holder = holderOf(analysis, name);
    const annotation = holder && annotationNamed(holder.node, name);
    if (!holder || !annotation?.field('arguments')?.children.length || inheritedAnnotation(analysis, name))
      return [];
    return [
      {
        name,
        className: holder.label,
        location: annotation.location,
        fix: copyAnnotation(annotation, analysis.subject),
      },
    ];
  });
}

function holderOf({ types, subject }: Analysis, name: string): ClassInfo | undefined {
  return types
    .hierarchy(subject)
    .find(({ isInterface, node }) => !isInterface && annotationNamed(node, name));
}

/** Makes the dependents that `@Workflow` or `@ControllerConfiguration` lists. */
export function managedNodes(analysis: Analysis, workflow: Syntax | undefined): ManagedNode[] {
  return elementsOf(attribute(workflow, 'dependents')).map((annotation) => {
    const read = (name: string): Setting | undefined => {
      const node = attribute(annotation, name);
      return node && analysis.setting(node);
    };
    const given = (name: string): Setting | undefined => {
      const setting = read(name);
      return stringOf(setting?.value) === '' ? undefined : setting;
    };
    const at = attribute(annotation, 'type') ?? annotation;
    const type = classOf(read('type')?.value);
    const name = given('name');
    const className = type?.info?.binaryName ?? (type?.name.includes('.') ? type.name : undefined);
    const node: ManagedNode = {
      dependent: type?.info && makeManaged(analysis, type.info),
      at,
      name,
      effectiveName: name ?? { value: text(className), at },
      conditions: {},
      dependsOn: elementsOf(attribute(annotation, 'dependsOn')).map((element) => analysis.setting(element)),
      borrows: read('useEventSourceWithName'),
    };
    for (const [attributeName, kind] of conditionKinds) {
      const condition = read(attributeName);
      if (condition && classOf(condition.value)?.simple !== 'Condition') node.conditions[kind] = condition;
    }
    if (node.dependent) {
      const dependent = analysis.dependent(node.dependent);
      dependent.name = name ?? dependent.name;
      dependent.borrows = given('useEventSourceWithName') ?? dependent.borrows;
    }
    return node;
  });
}

/** Makes a dependent as JOSDK does: with its plainest constructor, then configured by its own annotation. */
export function makeManaged(analysis: Analysis, info: ClassInfo): Instance | undefined {
  const { machine, types } = analysis;
  if (info.isAbstract || !types.josdkAncestor(info, 'DependentResource')) return undefined;
  const instance = machine.run(() => instantiateUnseen(machine, info, 'fewest'));
  if (instance.kind !== 'instance') return undefined;
  const dependent = analysis.dependent(instance);
  const annotation = annotationNamed(info.node, 'KubernetesDependent');
  const hierarchy = types.hierarchy(info);
  const reconfigured = types.project
    .marked('reconfigures', analysis.subject.file.path)
    .some((source) => source.includes(analysis.subject.simpleName));
  // Quarkus read annotations in its own way before JOSDK 5, and `@Configured` brings a converter of the operator's own.
  const readsInherited =
    analysis.framework.host === 'quarkus' &&
    analysis.framework.major !== 5 &&
    !annotation &&
    hierarchy.some(isAnnotated);
  dependent.open =
    readsInherited ||
    instance.escaped === true ||
    hierarchy.some(({ node }) => annotationNamed(node, 'Configured'));
  if (annotation) dependent.settings = Settings.ofAnnotation(machine, annotation);
  else if (dependent.settings) dependent.open = true;
  if (reconfigured) dependent.settings = Object.assign(new Settings(machine, info.nameNode), { open: true });
  return instance;
}

export function isAnnotated({ node }: ClassInfo): boolean {
  return (annotationNamed(node, 'KubernetesDependent')?.field('arguments')?.children.length ?? 0) > 0;
}
