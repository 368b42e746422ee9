import { randomUUID } from 'node:crypto';

/** A value for `CACHEGLASS_TAG`. It extends an inherited one, so that whoever set that still knows the operators. */
export function newTag(inherited: string | undefined): string {
  return inherited ? `${inherited}/${randomUUID()}` : randomUUID();
}

/** Whether a process with this tag was started under the other, directly or not. */
export function isUnder(tag: string | undefined, ancestor: string): boolean {
  return `${tag}/`.startsWith(`${ancestor}/`);
}
