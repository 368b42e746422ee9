import { readFileSync } from 'node:fs';
import { packageFile } from '../package-files';
import { isRuleId, ruleTitles } from '../rules';

export interface RuleHelp {
  title: string;
  /** The first paragraph of its page, as plain text. */
  summary: string;
  /** Its page, as Markdown that stands alone: links to other pages of the manual are reduced to their text. */
  page: string;
}

export function ruleHelp(id: string): RuleHelp {
  if (!isRuleId(id)) throw new Error(`There is no rule "${id}".`);
  const page = readFileSync(packageFile('docs', 'rules', `${id}.md`), 'utf8')
    .replaceAll('\r\n', '\n')
    .replace(/(```[^]*?```|`[^`\n]*`)|\[([^\]\n]+)\]\((?!https?:)[^)\s]*\)/g, '$1$2');
  const paragraph = page.split('\n\n').find((each) => !each.startsWith('#')) ?? ruleTitles[id];
  const summary = paragraph.replace(/\[([^\]]+)\]\([^)]*\)/g, '$1').replace(/`|\*\*/g, '');
  return { title: ruleTitles[id], summary: summary.replace(/\s+/g, ' '), page };
}
