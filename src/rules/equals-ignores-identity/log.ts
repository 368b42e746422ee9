import type { RefusedCreate } from '../../logs/creates';
import { type Report, Tally } from '../engine/log/report';
import type { LogContext, LogRule } from '../engine/log/rule';

export function log({ creates }: LogContext): LogRule {
  const tally = new Tally<RefusedCreate>();
  return {
    cue: /Failure executing/,
    read(line, record) {
      const create = creates.refusedCreateIn(line, record);
      // A lookup's line names no kind. Next to an empty one, the full one may be for another kind with like names.
      if (!create?.latest || !create.createdAt || create.empty) return;
      if (create.latest.count < 2 || !create.latest.ids.get(create.key)) return;
      const seen = tally.add(create.resource, create, line, record);
      seen.name('objects', create.key);
      seen.name('primaries', create.primary);
    },
    reports: () =>
      tally.all().map((seen): Report => {
        const { kind, key, primary, latest, createdAt } = seen.detail;
        return {
          rule: 'equals-ignores-identity',
          severity: 'warning',
          seen,
          kind,
          message:
            `The index gave ${latest!.count} ids for ${primary}, and ${key} was in the cache, yet the operator went on to create that ${kind}. ` +
            `JOSDK collects a lookup into a Set, so the likely cause is that ${kind}.equals ignores metadata and the objects collapse into one; each reconcile then ends in a 409. ` +
            `To settle it, compare two ${kind} objects that differ only in name. If they are equal, make equals and hashCode include metadata (Lombok: callSuper = true), or upgrade the library that has the class.`,
          steps: [
            { place: latest!.place, message: `The index gives ${latest!.count} ids, ${key} among them.` },
            { place: createdAt!, message: `${key} is created all the same.` },
          ],
        };
      }),
  };
}
