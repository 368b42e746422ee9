import { stringify } from 'yaml';
import type { FieldChange } from '../../protocol/history';

/** A JSON pointer as kubectl users write it: `spec.ports[0].name`. */
export function fieldName(pointer: string): string {
  return pointer
    .split('/')
    .slice(1)
    .map((part) => part.replaceAll('~1', '/').replaceAll('~0', '~'))
    .map((part) =>
      /^[A-Za-z_][\w-]*$/.test(part)
        ? `.${part}`
        : /^\d+$/.test(part)
          ? `[${part}]`
          : `[${JSON.stringify(part)}]`,
    )
    .join('')
    .replace(/^\./, '');
}

/** A recording without bodies, like a Secret, has the fields that changed and not their values. */
export function hasValues({ before, after }: FieldChange): boolean {
  return before !== undefined || after !== undefined;
}

export function describeChange(change: FieldChange): string {
  if (!hasValues(change)) return 'values not kept';
  const shown = (value: unknown): string =>
    value === undefined ? 'absent' : JSON.stringify(value).slice(0, 120);
  return `${shown(change.before)} → ${shown(change.after)}`;
}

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
