import { frameworks } from '../../model/frameworks';
import type {
  ControllerWiring,
  MapperTarget,
  MapperWiring,
  ResourceClass,
  SourceWiring,
} from '../../model/wiring';
import { dependentsOf } from '../../model/wiring-locate';
import { aboutSource, nameOf } from '../../model/wiring-subjects';
import {
  controllerRule,
  type Fault,
  kindOf,
  servesLookups,
  type SourceRule,
  withArticle,
} from '../engine/source/common';

export const source: SourceRule = controllerRule('mapper-scope-mismatch', function* (controller) {
  const { primary } = controller;
  for (const source of controller.sources) {
    const { mapper, reverseMapper, type } = source;
    if (mapper && !isExcused(controller, source, mapper)) {
      for (const target of misfits(mapper, type, primary))
        yield towardPrimary(controller, source, mapper, target);
    }
    for (const target of misfits(reverseMapper, primary, type))
      yield towardSecondary(controller, source, target);
  }
});

/** The ids that cannot name an object of the target's scope. */
function misfits(
  mapper: MapperWiring | undefined,
  from: ResourceClass | undefined,
  to: ResourceClass | undefined,
): MapperTarget[] {
  const scopeOf = ({ namespace }: MapperTarget): ResourceClass['scope'] =>
    ({ absent: 'cluster' as const, present: 'namespaced' as const, copied: from?.scope, unknown: undefined })[
      namespace
    ];
  return (mapper?.targets ?? []).filter(
    (target) => to?.scope && scopeOf(target) && scopeOf(target) !== to.scope,
  );
}

/** The namespace of its ids may not matter, or it is a default mapper that the operator does not rely on. */
function isExcused(controller: ControllerWiring, source: SourceWiring, mapper: MapperWiring): boolean {
  if (controller.mayIgnoreNamespace) return true;
  if (!mapper.byDefault) return false;
  const dependent = dependentsOf(controller).find((each) => each.source === source);
  return (
    controller.primary?.scope !== 'cluster' ||
    source.reverseMapper !== undefined ||
    dependent?.traits?.findsOwnObject === true ||
    // An informer that is read by id, and whose objects nobody gives an owner, is a plain cache.
    (source.readDirectly === true && !source.mayBeOwned)
  );
}

function towardPrimary(
  controller: ControllerWiring,
  source: SourceWiring,
  mapper: MapperWiring,
  target: MapperTarget,
): Fault {
  const primary = controller.primary!;
  const kind = kindOf(source);
  const subject = mapper.byDefault
    ? `the default mapper of ${source.dependent ?? `this ${kind} informer`}`
    : 'this mapper';
  const wrong =
    primary.scope === 'cluster'
      ? `${primary.kind} is cluster-scoped, but ${subject} names it with ${target.namespace === 'copied' ? `the ${kind}'s` : 'a'} namespace.`
      : `${primary.kind} is namespaced, but ${subject} names it without a namespace${target.namespace === 'copied' ? `, since ${withArticle(kind)} has none to copy` : ''}.`;
  const effect = servesLookups(source)
    ? `${nameOf(controller)} will not find its ${kind} or hear of changes to it, and creating it again fails with 409`
    : `changes to ${withArticle(kind)} will not trigger ${nameOf(controller)}`;
  const fix = target.fixes?.[primary.scope!];
  const advice =
    fix?.title ??
    (primary.scope === 'cluster'
      ? 'Use a mapper whose ids have no namespace'
      : `Give the ${frameworks[controller.framework.name].words.id} the ${primary.kind}'s namespace`);
  return {
    severity: 'error',
    message: `${wrong} No such ${primary.kind} can exist, so ${effect}. ${advice}.`,
    location: target.location,
    related: [[primary.location ?? controller.location, `${primary.kind} is ${scopeWord(primary)}.`]],
    fixes: [fix],
    subject: aboutSource(source, 'mapper'),
  };
}

function towardSecondary(controller: ControllerWiring, source: SourceWiring, target: MapperTarget): Fault {
  const type = source.type!;
  const isCluster = type.scope === 'cluster';
  return {
    severity: 'error',
    message:
      `${type.kind} is ${scopeWord(type)}, but this mapper names one ${isCluster ? 'with' : 'without'} a namespace. ` +
      `Every lookup of ${withArticle(type.kind)} by ${nameOf(controller)} will come back empty. ` +
      (isCluster ? 'Leave out the namespace.' : `Give the id the ${type.kind}'s namespace.`),
    location: target.location,
    related: [[type.location ?? source.location, `${type.kind} is ${scopeWord(type)}.`]],
    fixes: [target.fixes?.[type.scope!]],
    subject: aboutSource(source, 'mapper'),
  };
}

function scopeWord({ scope }: ResourceClass): string {
  return scope === 'cluster' ? 'cluster-scoped' : 'namespaced';
}
