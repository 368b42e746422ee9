import type { FieldSelection, ResourceClass } from '../../model/wiring';
import { type Fault, type SourceRule, wiringRule } from '../engine/source/common';

export const source: SourceRule = wiringRule(
  'unsupported-field-selector',
  function* ({ reads, cacheSelectors }) {
    for (const { verb, from, type, fieldSelectors } of reads) {
      const selection = fieldSelectors.at(-1);
      if (!selection || !type) continue;
      if (from === 'cache') yield* inexact(type, selection);
      const advice =
        verb === 'List'
          ? 'An index serves only cached reads: list through the cache, or filter in code.'
          : 'DeleteAllOf never uses an index: list the objects and delete each, or select by a label.';
      if (from === 'server')
        yield* unknownToServer(type, selection, `this ${verb} will fail with 400. ${advice}`);
    }
    for (const { type, fields } of cacheSelectors) {
      if (!type || !fields) continue;
      yield* unknownToServer(type, fields, 'its informer will never sync. Select by a label instead.');
      yield* withoutNamespace(type, fields);
    }
  },
);

function* inexact({ kind }: ResourceClass, { empty, terms, location }: FieldSelection): Iterable<Fault> {
  const negated = terms.find((term) => term.negated);
  if (!empty && !negated) return;
  yield {
    severity: 'error',
    message:
      `The ${kind} cache looks fields up by exact value only, so ${negated ? `"${negated.field}!="` : 'an empty field selector'} will fail with ` +
      `"non-exact field matches are not supported by the cache". ${negated ? 'Filter the result in code' : 'Leave the selector out'}, or list through mgr.GetAPIReader().`,
    location: negated?.location ?? location,
    subject: { kind },
  };
}

function* withoutNamespace({ kind, scope }: ResourceClass, { terms }: FieldSelection): Iterable<Fault> {
  const term = terms.find(({ field, negated }) => field === 'metadata.namespace' && !negated);
  if (!term || scope !== 'cluster') return;
  yield {
    severity: 'warning',
    message:
      `${kind} is cluster-scoped, but its cache selects by metadata.namespace. The API server will refuse that or match ` +
      `nothing, so the operator will see no ${kind}. Leave this selector out for ${kind}.`,
    location: term.location,
    subject: { kind },
  };
}

function* unknownToServer(
  { kind, scope, selectableFields }: ResourceClass,
  { terms }: FieldSelection,
  consequence: string,
): Iterable<Fault> {
  if (!selectableFields) return;
  const supported = [
    'metadata.name',
    ...(scope === 'cluster' ? [] : ['metadata.namespace']),
    ...selectableFields,
  ];
  for (const { field, location } of terms) {
    // Some cluster-scoped kinds accept the namespace and some refuse it.
    if (supported.includes(field) || field === 'metadata.namespace') continue;
    yield {
      severity: 'error',
      message: `The API server cannot select ${kind} by "${field}", so ${consequence} It knows ${supported.join(', ')}.`,
      location,
      subject: { kind },
    };
  }
}
