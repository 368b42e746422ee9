import type { ConditionWiring, ResourceClass } from '../../model/wiring';
import { dependentsOf } from '../../model/wiring-locate';
import { aboutDependent, aboutSource, nameOf } from '../../model/wiring-subjects';
import { controllerRule, kindOf, type SourceRule } from '../engine/source/common';

/** The operator knows that a cluster may lack a kind, and starts its informer there all the same. */
export const ofOptionalKinds: SourceRule = controllerRule('informer-stopped', function* (controller) {
  for (const dependent of dependentsOf(controller)) {
    const { conditions, type, source } = dependent;
    const probe = conditions.reconcile?.probes?.find((each) => type && isAbout(each, type));
    if (!probe || !conditions.reconcile || conditions.activation || !source || source.conditional) continue;
    if (!controller.sources.includes(source)) continue;
    yield {
      severity: 'warning',
      message:
        `This precondition asks whether the cluster serves ${kindOf(dependent)}, but the informer of ${nameOf(dependent)} starts ` +
        'whatever it answers. On a cluster without that kind the operator will fail at the start. Make it the activationCondition.',
      location: conditions.reconcile.location,
      related: [[probe.location, 'It asks here.']],
      subject: aboutDependent(dependent),
    };
  }
  for (const source of controller.sources) {
    if (!source.groupProbe) continue;
    yield {
      severity: 'hint',
      message:
        `The ${kindOf(source)} informer starts whenever the cluster has this API group, which may lack that kind or its version. ` +
        `The operator will then fail at the start. Ask client.supports(${kindOf(source)}.class) instead.`,
      location: source.groupProbe,
      related: [[source.location, 'The informer is made here.']],
      subject: aboutSource(source),
    };
  }
});

function isAbout(
  { about, ownKind }: NonNullable<ConditionWiring['probes']>[number],
  { kind, group }: ResourceClass,
): boolean {
  if (ownKind) return true;
  if (!about) return false;
  return (
    about === kind ||
    (Boolean(group) && about.endsWith(group!)) ||
    (about === 'OpenShiftClient' && group?.endsWith('.openshift.io') === true)
  );
}
