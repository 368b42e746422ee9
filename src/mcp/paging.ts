import * as z from 'zod';

const DEFAULT_LIMIT = 20;
/** Of a result as JSON: about 6,000 tokens. */
export const MAX_CHARACTERS = 24_000;
const LONGEST_TEXT = 1000;
const LONGEST_INNER_LIST = 20;

export const Paging = z.object({
  limit: z.number().int().min(1).max(200).default(DEFAULT_LIMIT).describe('The most items in one page.'),
  offset: z.number().int().nonnegative().default(0).describe('Pass `nextOffset` to get the next page.'),
});
export type Paging = z.infer<typeof Paging>;

type Json = Record<string, unknown>;

/** One page of a result's main list, with fewer items where they are large. A result with a `total` may hold only its first. */
export function pageOf(result: Json, list: string, { limit, offset }: Paging): Json {
  const all = result[list] as unknown[];
  const total = typeof result.total === 'number' ? result.total : all.length;
  for (let size = Math.min(limit, all.length - offset); ; size = Math.ceil(size / 2)) {
    const items = all.slice(offset, offset + size);
    const end = offset + items.length;
    const page = {
      ...result,
      [list]: items,
      total,
      ...(items.length > 0 && end < total && { nextOffset: end }),
    };
    if (size <= 1 || fits(page)) return page;
  }
}

/** As many of the newest entries as fit. */
export function newestOf<T extends { entries: unknown[]; more: boolean }>(result: T): T {
  const { entries } = result;
  if (entries.length <= 1 || fits(result)) return result;
  return newestOf({ ...result, entries: entries.slice(Math.ceil(entries.length / 4)), more: true });
}

/** A result that is still too large loses the ends of its long texts and lists, and says where. */
export function small(result: Json): Json {
  if (fits(result)) return result;
  const cut = shortened(result) as Json;
  if (fits(cut)) return { ...cut, shortened: true };
  throw new Error('The result is too large. Narrow the request, or use the command line with --format json.');
}

function fits(result: Json): boolean {
  return JSON.stringify(result).length <= MAX_CHARACTERS;
}

function shortened(value: unknown): unknown {
  if (typeof value === 'string' && value.length > LONGEST_TEXT)
    return `${value.slice(0, LONGEST_TEXT)}… (${value.length - LONGEST_TEXT} more characters)`;
  if (Array.isArray(value)) {
    const rest = value.length - LONGEST_INNER_LIST;
    return [...value.slice(0, LONGEST_INNER_LIST).map(shortened), ...(rest > 0 ? [`… (${rest} more)`] : [])];
  }
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, shortened(member)]));
}
