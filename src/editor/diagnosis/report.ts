/** A page of statements, each with a verdict. All of its text is plain. */
export interface Report {
  /** For the tab. */
  name: string;
  title: string;
  subtitle?: string;
  /** The outcome, a paragraph each, above the statements that lead to it. */
  lead?: string[];
  sections: Section[];
  links?: Link[];
}

export interface Section {
  heading?: string;
  /** It starts closed. */
  folded?: boolean;
  lines: Line[];
}

export interface Line {
  status: keyof typeof marks;
  text: string;
  /** Shown as it is, in a fixed-width font. */
  excerpt?: string;
  links?: Link[];
}

export interface Link {
  label: string;
  follow(): unknown;
}

export const FOLLOW_COMMAND = 'cacheglass.followReportLink';

const marks = {
  ok: ['✓', 'Fine'],
  broken: ['✗', 'Broken'],
  warning: ['!', 'Warning'],
  notChecked: ['?', 'Not checked'],
  note: ['•', 'Note'],
} as const;

const style = `
  body { max-width: 58em; padding: 1.2em 2em 3em; line-height: 1.55; overflow-wrap: anywhere; }
  h1 { font-size: 1.45em; font-weight: 600; line-height: 1.3; margin: .4em 0 .2em; }
  h2, summary { font-size: 1.05em; font-weight: 600; margin: 1.8em 0 .4em; }
  summary { cursor: pointer; font-weight: normal; margin-top: .6em; color: var(--vscode-descriptionForeground); }
  header { margin-bottom: 1.4em; }
  header p, .notChecked { color: var(--vscode-descriptionForeground); margin: 0; }
  .lead { font-size: 1.1em; margin: 0 0 .6em; }
  .lead:last-of-type { font-weight: 600; margin-bottom: 1.2em; }
  ul { list-style: none; margin: 0; padding: 0; }
  li { display: grid; grid-template-columns: 1.7em minmax(0, 1fr); padding: .35em .7em; border-left: 2px solid transparent; }
  .mark { font-weight: 700; }
  .ok .mark { color: var(--vscode-charts-green); }
  .warning .mark { color: var(--vscode-problemsWarningIcon-foreground); }
  .broken .mark { color: var(--vscode-problemsErrorIcon-foreground); }
  .broken { border-color: var(--vscode-problemsErrorIcon-foreground); background: var(--vscode-textBlockQuote-background); margin: .3em 0; padding-block: .6em; }
  pre { font-family: var(--vscode-editor-font-family); white-space: pre-wrap; margin: .5em 0 .2em; padding: .5em .8em; background: var(--vscode-textCodeBlock-background); border-radius: 3px; }
  nav { display: flex; flex-wrap: wrap; gap: 0 1.4em; margin-top: .2em; }
  body > nav { margin-top: 1.8em; }
  a { text-decoration: none; }
  a:hover { text-decoration: underline; }
`;

/** The page runs no script. A link carries only its number in `links`, so no text of a report can become a command. */
export function renderReport(report: Report, nonce: string): { html: string; links: Link[] } {
  const links: Link[] = [];
  const anchor = (link: Link): string =>
    `<a href="command:${FOLLOW_COMMAND}?%5B${links.push(link) - 1}%5D" title="">${escape(link.label)}</a>`;
  const navigation = (own: Link[] = []): string =>
    own.length > 0 ? `<nav>${own.map(anchor).join('')}</nav>` : '';
  const item = ({ status, text, excerpt, links: own }: Line): string => {
    const [mark, meaning] = marks[status];
    const body = escape(text) + (excerpt ? `<pre>${escape(excerpt)}</pre>` : '') + navigation(own);
    return `<li class="${status}"><span class="mark" role="img" aria-label="${meaning}">${mark}</span><div>${body}</div></li>`;
  };
  const section = ({ heading = '', folded, lines }: Section): string => {
    const list = `<ul>${lines.map(item).join('')}</ul>`;
    if (folded) return `<details><summary>${escape(heading)}</summary>${list}</details>`;
    return (heading && `<h2>${escape(heading)}</h2>`) + list;
  };
  const html = `<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'nonce-${nonce}'">
<style nonce="${nonce}">${style}</style></head><body>
<header><h1>${escape(report.title)}</h1><p>${escape(report.subtitle ?? '')}</p></header>
${(report.lead ?? []).map((text) => `<p class="lead">${escape(text)}</p>`).join('')}
${report.sections
  .filter(({ lines }) => lines.length > 0)
  .map(section)
  .join('\n')}
${navigation(report.links)}</body></html>`;
  return { html, links };
}

function escape(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
