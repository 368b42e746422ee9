import { type Hover, MarkupKind } from 'vscode-languageserver/node';
import { selectorsAt } from '../check/selectors';
import type { Position } from '../model/location';
import { describeSelector } from '../model/selector';
import type { Wiring } from '../model/wiring';
import { parseSelectorUse } from '../rules/invalid-selector/source';

/** A shared constant can be part of many selectors. */
const MAX_SELECTORS = 3;

export function hoverSelector(wiring: Wiring, file: string, position: Position): Hover | null {
  const found = selectorsAt(wiring, file, position).slice(0, MAX_SELECTORS);
  const paragraphs = found.flatMap(({ use }) => {
    const parsed = parseSelectorUse(use);
    if (!parsed.ok) return [];
    const heading = `**${use.grammar === 'label' ? 'Label' : 'Field'} selector** ${escapeMarkdown(use.text)}`;
    return [heading, `Selects ${escapeMarkdown(describeSelector(parsed.selector))}.`];
  });
  if (paragraphs.length === 0) return null;
  return {
    contents: { kind: MarkupKind.Markdown, value: paragraphs.join('\n\n') },
    range: found[0]!.at.range,
  };
}

export function escapeMarkdown(text: string): string {
  return text.replace(/\s+/g, ' ').replace(/[\\`*_[\]<>&~$:@]/g, '\\$&');
}
