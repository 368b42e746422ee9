import type { ControllerWiring, CreatedObject, SourceWiring } from '../../model/wiring';
import { dependentsOf } from '../../model/wiring-locate';
import { aboutSource, controllerRule, type Fault, kindOf, nameOf, quote, type SourceRule } from './common';

export const mapperKeyNotSet: SourceRule = controllerRule('mapper-key-not-set', function* (controller) {
  for (const source of controller.sources) {
    for (const created of source.creates ?? []) {
      yield* missingOwner(controller, source, created);
      yield* missingKeys(controller, source, created);
    }
  }
});

function* missingOwner(
  controller: ControllerWiring,
  source: SourceWiring,
  created: CreatedObject,
): Iterable<Fault> {
  const { mapper } = source;
  if (mapper?.strategy !== 'owner' || created.ownerReference !== false || source.reverseMapper) return;
  const dependent = dependentsOf(controller).find(({ desired }) => desired.includes(created));
  const dropped = dependent?.traits?.dropsOwnerReference;
  if (!dropped && dependent?.traits?.findsOwnObject) return;
  const kind = kindOf(source);
  yield {
    severity: created.presumed ? 'warning' : 'error',
    message:
      `The mapper goes by owner reference, but ${dropped ? `addOwnerReference() keeps ${created.by} from setting one on its` : `${created.by} sets none on its`} ${kind}. ` +
      `${effect(controller, source)} ` +
      (dropped
        ? 'Remove the override, or extend CRUDNoGCKubernetesDependentResource.'
        : 'Add the owner reference, or map by annotation.'),
    location: dropped ?? created.location,
    related: [[mapper.location, 'This source maps by owner reference.']],
    subject: aboutSource(source, 'mapper'),
  };
}

function* missingKeys(
  controller: ControllerWiring,
  source: SourceWiring,
  created: CreatedObject,
): Iterable<Fault> {
  for (const { of, key, role, location } of source.mapper?.keys ?? []) {
    const set = of === 'label' ? created.labels : created.annotations;
    if (!set || set.entries.some((entry) => entry.key === key)) continue;
    if (role === 'namespace' && controller.primary?.scope !== 'namespaced') continue;
    yield {
      severity: created.presumed ? 'warning' : 'error',
      message:
        `The mapper reads the ${kindOf(controller)}'s ${role} from the ${of} ${quote(key)}, which ${created.by} does not ` +
        `set on its ${kindOf(source)}. ${effect(controller, source)} Set that ${of}, or read one that is set.`,
      location: set.location,
      related: [[location, `The mapper reads ${quote(key)} here.`]],
      subject: aboutSource(source, 'mapper'),
    };
  }
}

function effect(controller: ControllerWiring, source: SourceWiring): string {
  const lost = source.reverseMapper ? 'hear of changes to it' : 'find it or hear of changes to it';
  return `It will map to no ${kindOf(controller)}, so ${nameOf(controller)} will not ${lost}.`;
}
