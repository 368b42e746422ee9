import * as path from 'node:path';
import { type CompletionItem, CompletionItemKind, type LocationLink } from 'vscode-languageserver/node';
import { isAt } from '../check/ranges';
import type { Position } from '../model/location';
import type { NameUse, Wiring } from '../model/wiring';
import { uriOf } from './convert';

const kinds = {
  dependent: 'Dependent',
  source: 'Event source',
  index: 'Index',
  controller: 'Controller',
} as const;

export function completeName(wiring: Wiring, file: string, position: Position): CompletionItem[] {
  const items = new Map<string, CompletionItem>();
  for (const use of usesAt(wiring, file, position).filter(({ literal }) => literal)) {
    for (const { name, location } of use.candidates) {
      items.set(name, {
        label: name,
        kind: CompletionItemKind.Reference,
        detail: `${kinds[use.of]} · ${path.basename(location.file)}:${location.range.start.line + 1}`,
        textEdit: { range: use.location.range, newText: JSON.stringify(name).slice(1, -1) },
      });
    }
  }
  return [...items.values()];
}

export function defineName(wiring: Wiring, file: string, position: Position): LocationLink[] {
  const links = usesAt(wiring, file, position).flatMap((use) =>
    use.candidates
      .filter(({ name }) => name === use.name)
      .map(({ location }) => ({
        originSelectionRange: use.location.range,
        targetUri: uriOf(location.file),
        targetRange: location.range,
        targetSelectionRange: location.range,
      })),
  );
  return [...new Map(links.map((link) => [JSON.stringify(link), link])).values()];
}

/** There are several when controllers share the code. */
function usesAt({ names }: Wiring, file: string, position: Position): NameUse[] {
  return names.filter(({ location }) => isAt(location, file, position));
}
