import type { RefusedCreate } from '../../logs/creates';
import { parseKey } from '../../model/keys';
import { type Report, Tally } from '../engine/log/report';
import type { LogContext, LogRule } from '../engine/log/rule';

export function log(context: LogContext): LogRule {
  const { creates } = context;
  const tally = new Tally<RefusedCreate & { delivered: boolean }>();
  return {
    cue: /Failure executing/,
    read(line, record) {
      const create = creates.refusedCreateIn(line, record);
      if (!create?.empty || !create.primary || create.primary.includes('/') || !create.key.includes('/'))
        return;
      const seen = tally.add(create.resource, { ...create, delivered: false }, line, record);
      seen.detail.delivered ||= creates.wasDelivered(create.key);
      seen.name('objects', create.key);
      seen.name('primaries', create.primary);
    },
    reports: () =>
      tally
        .all()
        // A log that begins at the start and has no event for the object points at a selector instead.
        .filter(({ detail }) => detail.delivered || creates.wasDelivered(detail.key) || !context.josdkVersion)
        .map((seen): Report => {
          const { kind, resource, key, primary, empty } = seen.detail;
          return {
            rule: 'mapper-scope-mismatch',
            severity: 'warning',
            seen,
            kind,
            message:
              `The primary ${primary} has no namespace, its lookup found nothing, and yet ${kind ?? resource} ${key} exists. ` +
              `The likely cause is the default mapper, which files the object under "${primary} in namespace ${parseKey(key).namespace}". No such primary exists, so lookups stay empty and the object's events are lost. ` +
              'Give its event source a mapper for a cluster-scoped owner: Mappers.fromOwnerReferences(true) in JOSDK 4, or Mappers.fromOwnerReferences(Primary.class, true) in 5. Attach to the operator to see the keys of the index.',
            steps: [{ place: empty!, message: `The index has nothing for ${primary}.` }],
          };
        }),
  };
}
