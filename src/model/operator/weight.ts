import type { CacheWeight } from '../../protocol/objects';

type Cache = Partial<CacheWeight>;

/** `metadata.managedFields` says more than `metadata`, when it is most of that. */
export function innermost({ fields = [] }: Cache): NonNullable<Cache['fields']> {
  return fields.filter(
    (outer) =>
      !fields.some(({ path, bytes }) => path.startsWith(`${outer.path}/`) && bytes > outer.bytes / 2),
  );
}

export function shareOf({ bytes: whole }: Cache, bytes: number): string {
  return `${whole ? Math.round((100 * bytes) / whole) : 0}%`;
}
