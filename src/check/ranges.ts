import type { Location, Position } from '../model/location';

export function comparePositions(a: Position, b: Position): number {
  return a.line - b.line || a.character - b.character;
}

/** Ranges that only touch count, so that a cursor at either end of a name is on it. */
export function overlaps(a: Location, b: Location): boolean {
  return (
    a.file === b.file &&
    comparePositions(a.range.start, b.range.end) <= 0 &&
    comparePositions(b.range.start, a.range.end) <= 0
  );
}

export function isAt(location: Location, file: string, position: Position): boolean {
  return overlaps(location, { file, range: { start: position, end: position } });
}

export function compareLocations(a: Location | undefined, b: Location | undefined): number {
  if (!a || !b) return Number(!a) - Number(!b);
  return a.file === b.file ? comparePositions(a.range.start, b.range.start) : a.file < b.file ? -1 : 1;
}
