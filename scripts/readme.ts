// An extension's page shows only the pictures and links that are on the web, and there is no public repository to
// point at. So the VSIX has the README twice: as that page, without them, and as the start of the manual, with them.
import { readFileSync, writeFileSync } from 'node:fs';

const PICTURE = /!\[([^\]]*)\]\((?!https:)([^)]*\.png)\)/g;
const RELATIVE_LINK = /(?<!!)\[([^\]]*)\]\((?![a-z]+:|#)([^)]*)\)/g;

const POINTER =
  'To try it with nothing installed, run **Cacheglass: Open Example Recording**. **Cacheglass: Open Manual** shows this page with its picture and links.';

export function writeReadmes(): void {
  const readme = readFileSync('README.md', 'utf8');
  writeFileSync(
    'dist/extension-page.md',
    readme
      .replace(PICTURE, '')
      .replace(RELATIVE_LINK, '$1')
      .replace(/^(# .*\s+.*)/, `$1\n\n${POINTER}`),
  );
  const manual = readme
    .replace(RELATIVE_LINK, (_, text: string, target: string) =>
      target.startsWith('docs/') ? `[${text}](../${target})` : text,
    )
    // The preview reads no file outside the page's own folder.
    .replace(
      PICTURE,
      (_, text: string, file: string) => `![${text}](data:image/png;base64,${readFileSync(file, 'base64')})`,
    );
  writeFileSync('dist/manual.md', manual);
}
