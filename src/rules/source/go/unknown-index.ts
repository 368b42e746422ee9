import type { GoModuleWiring, IndexRegistration, Read } from '../../../model/wiring-go';
import { type Fault, mayBeSameKind, sameKind } from './common';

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
      // An index that nothing reads, beside a read that has no index, is most likely the same one misspelt.
      const unread = indexes.find(
        (index) => sameKind(index.kind, kind) && index.field !== undefined && !isRead(reads, index),
      );
      yield {
        severity: unread ? 'warning' : 'hint',
        message:
          `This module adds no index named "${field}" to the ${kind.kind} cache. Unless a library that is given the manager adds it, ` +
          'the List will fail. Register it with mgr.GetFieldIndexer().IndexField.',
        location,
        related: unread && [
          { location: unread.location, message: `Nothing reads the index "${unread.field}".` },
        ],
        subject: { kind: kind.kind },
      };
    }
  }
}

function isRead(reads: Read[], { kind, field }: IndexRegistration): boolean {
  return reads.some(
    (read) =>
      mayBeSameKind(read.kind, kind) &&
      read.fieldSelectors.some(
        ({ terms }) => terms.length === 0 || terms.some((term) => term.field === field),
      ),
  );
}
