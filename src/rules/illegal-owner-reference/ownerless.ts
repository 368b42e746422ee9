import { kindTable } from '../../model/wiring-kinds';
import { nameOf } from '../../model/wiring-subjects';
import { controllerRule, kindOf, type SourceRule, sourcesOfType } from '../engine/source/common';

/** Kinds that are meant to stay, or that expire. */
const lasting = ['PersistentVolumeClaim', 'Event', 'Lease', 'Job', 'OperatorGroup', 'Subscription'];

export const ofOwnerless: SourceRule = controllerRule('illegal-owner-reference', function* (controller) {
  for (const { type, writes } of kindTable(controller.kinds?.uses ?? [])) {
    if (lasting.includes(type.kind) || writes.some(({ verb, by }) => verb.startsWith('delete') && !by))
      continue;
    // A mapper that needs the owner is the graver fault, and has its own rule.
    const isMappedByOwner = sourcesOfType(controller, type).some(
      ({ mapper, creates }) =>
        mapper?.strategy === 'owner' && creates?.some(({ ownerReference }) => ownerReference === false),
    );
    if (isMappedByOwner) continue;
    for (const { ownerless, by, location } of writes) {
      if (!ownerless) continue;
      const primary = kindOf(controller);
      yield {
        severity: 'hint',
        message:
          `${by ?? nameOf(controller)} creates its ${type.kind} without an owner and never deletes it, so it will stay when the ${primary} is deleted. ` +
          `Unless it should, ${by ? `implement GarbageCollected<${primary}>` : `call addOwnerReference with the ${primary}`}.`,
        location,
        subject: { kind: type.kind },
      };
    }
  }
});
