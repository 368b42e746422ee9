import type { Syntax } from '../syntax/syntax';
import { concatenate, text, type Text } from './values';

const escapes: Record<string, string> = { b: '\b', f: '\f', n: '\n', r: '\r', s: ' ', t: '\t', '\n': '' };

export function stringLiteral(node: Syntax): Text {
  const source = node.text;
  if (node.hasError) return text(undefined);
  if (source.startsWith('"""')) return textBlock(node);
  return unescape(node, node.start + 1, node.end - 1);
}

function unescape(node: Syntax, start: number, end: number): Text {
  const { file } = node;
  const tokens = file.text
    .slice(start, end)
    .matchAll(/\\(?:u+([\da-fA-F]{4})|([0-3][0-7]{2}|[0-7]{1,2})|([^]))|[^\\]+/g);
  return concatenate(
    Array.from(tokens, ({ 0: token, 1: hex, 2: octal, 3: letter, index }): Text => {
      if (hex ?? octal) return text(String.fromCharCode(hex ? parseInt(hex, 16) : parseInt(octal!, 8)));
      if (letter) return text(escapes[letter] ?? letter);
      const piece = { offset: 0, file, start: start + index, end: start + index + token.length };
      return { kind: 'text', value: token, pieces: [piece] };
    }),
  );
}

/** Strips the common indentation and trailing blanks, as section 3.10.6 of the language specification says. */
function textBlock(node: Syntax): Text {
  const lines = [...node.text.slice(0, -3).matchAll(/(?<=\n)[^\r\n]*/g)];
  const significant = lines.filter(([line], index) => line.trim() || index === lines.length - 1);
  const indent = significant.reduce(
    (least, [line]) => Math.min(least, line.length - line.trimStart().length),
    Infinity,
  );
  return concatenate(
    lines.flatMap(({ 0: line, index }, position) => {
      const content = line.slice(indent).trimEnd();
      const continued = /(?<!\\)(\\\\)*\\$/.test(content);
      const start = node.start + index + indent;
      const unescaped = unescape(node, start, start + content.length - Number(continued));
      return continued || position === lines.length - 1 ? [unescaped] : [unescaped, text('\n')];
    }),
  );
}
