import * as path from 'node:path';
import type { Node } from 'web-tree-sitter';
import { messageOf } from '../model/errors';
import type { Location } from '../model/location';
import type { Gap } from '../model/wiring';
import type { SourceText } from './source-text';

export function startOf(file: string): Location {
  const start = { line: 0, character: 0 };
  return { file, range: { start, end: start } };
}

/** The first syntax error of a parsed file, if it has any. */
export function syntaxGap(source: SourceText, root: Node): Gap | undefined {
  if (!root.hasError) return undefined;
  const marker = /^(<{7}|>{7}) /m.exec(source.text);
  const offset = Math.min(marker?.index ?? firstError(root), source.text.trimEnd().length);
  const location = source.location(offset, offset);
  const fault = marker ? 'merge conflict markers' : 'a syntax error';
  const message = `${path.basename(source.path)} has ${fault} at line ${location.range.start.line + 1}.`;
  return { cause: 'syntax', message, location };
}

export function crashGap(file: string, error: unknown): Gap {
  const message = `Cacheglass failed while it evaluated ${path.basename(file)}: ${messageOf(error)}`;
  return { cause: 'crash', message, location: startOf(file) };
}

/** An error node may span much that is right, so the innermost is the nearest to the slip. */
function firstError(root: Node): number {
  let node = root;
  for (let next; (next = node.children.find((child) => child.hasError));) node = next;
  return node.startIndex;
}
