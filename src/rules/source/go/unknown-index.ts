import type { GoModuleWiring } from '../../../model/wiring-go';
import { type Fault, mayBeSameKind } from './common';

/** The doubtful case. When every index is in sight, the rule that Java shares reports an error. */
export function* unknownIndex({ reads, indexes, indexesKnown }: GoModuleWiring): Iterable<Fault> {
  if (indexesKnown !== 'partly') return;
  for (const { verb, from, kind, fieldSelectors } of reads) {
    if (verb !== 'List' || from !== 'cache' || !kind) continue;
    for (const { field, negated, location } of fieldSelectors.at(-1)?.terms ?? []) {
      if (
        negated ||
        indexes.some((index) => mayBeSameKind(index.kind, kind) && (index.field ?? field) === field)
      )
        continue;
      yield {
        severity: 'hint',
        message:
          `This module adds no index named "${field}" to the ${kind.kind} cache. Unless a library that is given the manager adds it, ` +
          'the List will fail. Register it with mgr.GetFieldIndexer().IndexField.',
        location,
        subject: { kind: kind.kind },
      };
    }
  }
}
