import type { Location, Position } from '../model/location';
import type { SelectorUse, Wiring } from '../model/wiring';
import { isAt } from './ranges';

/** The selectors under a cursor, where they are used or where a part of them is written, one for each text. */
export function selectorsAt(
  { selectors }: Wiring,
  file: string,
  position: Position,
): { use: SelectorUse; at: Location }[] {
  const byText = new Map<string, { use: SelectorUse; at: Location }>();
  for (const use of selectors) {
    const at = [use.location, ...use.pieces.map(({ location }) => location)].find((each) =>
      isAt(each, file, position),
    );
    if (at) byText.set(use.text, { use, at });
  }
  return [...byText.values()];
}
