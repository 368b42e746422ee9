import type { ResourceType } from '../protocol/common';

/** Whether the user's word names this type: its kind or plural in any case, with or without `.group`. */
export function namesType(word: string, { kind, plural, group }: ResourceType): boolean {
  const names = [kind, plural].filter((name) => name !== undefined);
  return names.some((name) =>
    [name, `${name}.${group}`].some((each) => each.toLowerCase() === word.toLowerCase()),
  );
}
