import { stringify } from 'yaml';
import { fieldName, hasValues } from '../../model/operator/entry-wording';
import type { FieldChange } from '../../protocol/history';

/** One side of a diff, as YAML. */
export function sideOf(changes: FieldChange[], side: 'before' | 'after'): string {
  const present = changes.flatMap((change) => {
    const value = hasValues(change) ? change[side] : `(the value ${side}, not kept)`;
    return value === undefined ? [] : [[fieldName(change.path), value] as const];
  });
  const yaml = present.length
    ? stringify(Object.fromEntries(present), { version: '1.1', lineWidth: 0, directives: false })
    : '';
  return `# Only the fields that this event changed\n${yaml}`;
}
