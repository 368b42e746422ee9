import type { Finding } from '../../model/finding';
import type { Location } from '../../model/location';
import { parseFieldSelector, parseLabelSelector, type ParseResult, type Span } from '../../model/selector';
import type { SelectorUse, Wiring } from '../../model/wiring';

/** Text that a framework or a template fills in before it reaches the API server. */
const placeholder = /[$#]\{.*\}|\{\{.*\}\}/;

export function* invalidSelector({ selectors }: Wiring): Iterable<Finding> {
  for (const use of selectors) {
    const parsed = parseSelectorUse(use);
    if (parsed.ok || placeholder.test(use.text)) continue;
    const exact = locateSpan(use, parsed.error);
    yield {
      rule: 'invalid-selector',
      severity: 'error',
      evidence: 'source',
      message:
        `The ${use.grammar} selector ${JSON.stringify(use.text)} is malformed, ` +
        `so nothing can be listed or watched with it. ${parsed.error.message}`,
      location: exact ?? use.location,
      related:
        exact && !isInside(exact, use.location)
          ? [{ location: use.location, message: 'The selector is used here.' }]
          : undefined,
    };
  }
}

export function parseSelectorUse({ grammar, text }: SelectorUse): ParseResult {
  return grammar === 'label' ? parseLabelSelector(text) : parseFieldSelector(text);
}

/** Where a span of the selector's text is written, cut to the piece in which it starts. */
function locateSpan({ pieces }: SelectorUse, { offset, length }: Span): Location | undefined {
  for (const piece of pieces) {
    const { start, end } = piece.location.range;
    const character = start.character + offset - piece.offset;
    if (start.line !== end.line || offset < piece.offset || character >= end.character) continue;
    const last = Math.min(character + length, end.character);
    return {
      file: piece.location.file,
      range: { start: { ...start, character }, end: { ...end, character: last } },
    };
  }
  return undefined;
}

function isInside(inner: Location, { file, range }: Location): boolean {
  return (
    inner.file === file &&
    inner.range.start.line >= range.start.line &&
    inner.range.end.line <= range.end.line
  );
}
