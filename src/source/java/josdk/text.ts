import type { Location } from '../../../model/location';
import type { NameUse, SelectorUse } from '../../../model/wiring';
import { stringOf, type Value } from '../evaluator/values';
import type { Syntax } from '../syntax/syntax';
import type { Setting } from './settings';

export function selectorUse({ value, at }: Setting): SelectorUse | undefined {
  if (value.kind !== 'text' || value.value === undefined) return undefined;
  const pieces = value.pieces.map(({ offset, file, start, end }) => ({
    offset,
    location: file.location(start, end),
  }));
  return { grammar: 'label', text: value.value, location: at.location, pieces };
}

export function nameUse(of: NameUse['of'], { value, at }: Setting): NameUse | undefined {
  const name = stringOf(value);
  if (name === undefined) return undefined;
  return { of, name, location: nameLocation(at), literal: isLiteral(at), candidates: [] };
}

export function nameLocation(at: Syntax): Location {
  return isLiteral(at) ? at.file.location(at.start + 1, at.end - 1) : at.location;
}

/** Where a string is written, when it is written in one piece. */
export function spelling(value: Value): Location | undefined {
  if (value.kind !== 'text') return undefined;
  const [piece] = value.pieces;
  const whole = piece && piece.end - piece.start === value.value?.length;
  return whole ? piece.file.location(piece.start, piece.end) : undefined;
}

function isLiteral(at: Syntax): boolean {
  return at.type === 'string_literal' && !at.text.startsWith('"""');
}
