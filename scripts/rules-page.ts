import { readFileSync } from 'node:fs';
import { format } from 'prettier';
import { rules } from '../src/rules';
import type { Rule } from '../src/rules/engine/rule';

export const RULES_PAGE = 'docs/rules.md';

/** The page, with its table made anew from the registry. */
export function rulesPage(): Promise<string> {
  const rows = rules
    .toSorted((a, b) => (a.id < b.id ? -1 : 1))
    .map((rule) => `| [${rule.id}](rules/${rule.id}.md) | ${rule.title} | ${foundIn(rule).join(', ')} |`);
  const table = ['| Rule | Fault | Found in |', '| - | - | - |', ...rows, ''].join('\n');
  const page = readFileSync(RULES_PAGE, 'utf8').replace(/^\| Rule .*\n(\|.*\n)*/m, () => table);
  return format(page, { parser: 'markdown' });
}

function foundIn({ languages = [], build, live, liveThrough, log }: Rule): string[] {
  const forms = { build, operator: live ?? liveThrough, log };
  return [...languages, ...Object.entries(forms).flatMap(([name, form]) => (form ? [name] : []))];
}
