const MAX_CAPTURE_LENGTH = 320;

/** A copy that stands alone. V8's substrings keep their whole parent alive, here a large piece of the log. */
export function detach(text: string): string {
  return Buffer.from(text).toString();
}

/** The groups of the first match, short and safe to keep. A group that took no part is empty. */
export function captures(pattern: RegExp, text: string): string[] | undefined {
  return pattern
    .exec(text)
    ?.slice(1)
    .map((group: string | undefined) => (group ? detach(group.slice(0, MAX_CAPTURE_LENGTH)) : ''));
}

export function capture(pattern: RegExp, text: string): string | undefined {
  return captures(pattern, text)?.find(Boolean);
}
