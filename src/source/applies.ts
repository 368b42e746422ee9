import type { CreatedObject, KeyValues } from '../model/wiring';

/** One request that may create an object. */
export interface Write {
  object: CreatedObject;
  name?: string;
  /** Present for a server-side apply. */
  apply?: {
    fieldManager?: string;
    /** It sends nothing but metadata. */
    bare: boolean;
  };
}

const kindsWithoutContent = ['Namespace', 'ServiceAccount'];

/**
 * What an object is known to hold once a write has reached it. An apply sends only its field manager's share, so what
 * it lacks may come from another write of the same type, or from whoever made the object that it merely marks.
 */
export function storedObject(write: Write, ofSameType: readonly Write[], kind: string): CreatedObject {
  const { object, name, apply } = write;
  if (!apply) return object;
  const { location, by, presumed, ownerReference, labels, annotations } = object;
  if (apply.bare && !ownerReference && !kindsWithoutContent.includes(kind)) return { location, by, presumed };
  const others = ofSameType
    .filter((other) => !other.apply || other.apply.fieldManager !== apply.fieldManager)
    .filter((other) => name === undefined || other.name === undefined || other.name === name)
    .map((other) => other.object);
  const addsNone = (set: KeyValues | undefined): boolean => set?.entries.length === 0;
  const mayGetOwner = others.some((other) => other.ownerReference !== false);
  return {
    ...object,
    labels: others.every((other) => addsNone(other.labels)) ? labels : undefined,
    annotations: others.every((other) => addsNone(other.annotations)) ? annotations : undefined,
    ...(mayGetOwner && { ownerReference: ownerReference || undefined, plainOwner: undefined }),
  };
}
