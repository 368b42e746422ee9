import * as path from 'node:path';
import { type Hover, MarkupKind } from 'vscode-languageserver/node';
import { isAt } from '../check/ranges';
import { groupsOf } from '../model/groups';
import type { Position } from '../model/location';
import type { Grant, Need, Wiring } from '../model/wiring';
import { isMet, resourceOf } from '../model/wiring-needs';
import { listOf } from '../model/wording';
import { uriOf } from './convert';
import { escapeMarkdown } from './hover';

/** On a resource in a role, a marker or an annotation: the code that needs each verb. */
export function hoverPermission({ permissions }: Wiring, file: string, position: Position): Hover | null {
  for (const { installations, needs } of permissions)
    for (const grant of installations.flatMap(({ grants }) => grants)) {
      const at = grant.spellings?.findIndex((each) => each && isAt(each, file, position)) ?? -1;
      if (at < 0) continue;
      const value = describe({ ...grant, resources: [grant.resources[at]!] }, needs);
      return { contents: { kind: MarkupKind.Markdown, value }, range: grant.spellings![at]!.range };
    }
  return null;
}

function describe(grant: Grant, all: Need[]): string {
  const needs = all.filter((need) => isMet([{ ...grant, verbs: ['*'] }], need));
  const byVerb = groupsOf(needs, (need) => `${resourceOf(need)} ${need.verb}`).map(([first]) => first);
  const lines = groupsOf(byVerb, (need) => JSON.stringify([need.use.location, resourceOf(need)])).map(
    (same) => {
      const { use, controller } = same[0];
      const { file, range } = use.location;
      const line = range.start.line + 1;
      const what = `${same.map(({ verb }) => verb).join(', ')}${grant.resources[0]!.includes('*') ? ` ${resourceOf(same[0])}` : ''}`;
      const who = use.by ?? controller?.name;
      const link = `[${escapeMarkdown(path.basename(file))}:${line}](<${uriOf(file)}#L${line}>)`;
      return `- ${escapeMarkdown(what)}: ${who ? `${escapeMarkdown(who)}, ` : ''}${link}`;
    },
  );
  const unseen = grant.verbs.filter((verb) => verb !== '*' && !needs.some((need) => need.verb === verb));
  const caveat = 'Code that is not followed, such as a library, may';
  return [
    `**${escapeMarkdown(grant.resources[0]!)}**${lines.length > 0 ? ' is needed for' : ''}`,
    ...(lines.length > 0 ? [lines.join('\n')] : [`No use was seen. ${caveat} need it.`]),
    ...(lines.length > 0 && unseen.length > 0
      ? [`No use was seen of ${escapeMarkdown(listOf(unseen))}. ${caveat} need that.`]
      : []),
  ].join('\n\n');
}
