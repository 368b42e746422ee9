import type { Metafile } from 'esbuild';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';

/** Writes the licence of every package that has code in these bundles, or a file among `copied`. */
export function writeNotices(file: string, bundles: Metafile[], copied: string[]): void {
  const inputs = [...bundles.flatMap((bundle) => Object.keys(bundle.inputs)), ...copied];
  const folders = new Set(
    inputs.flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []),
  );
  const notices = [...folders].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(path.join(folder, 'package.json'), 'utf8'));
    const texts = readdirSync(folder).filter((each) => /^(licen[cs]e|notice|copying)/i.test(each));
    return [
      `${name} ${version} (${license})`,
      ...texts.map((each) => readFileSync(path.join(folder, each), 'utf8')),
    ].join('\n\n');
  });
  const heading = 'Cacheglass bundles these packages. The Java agent carries its own notices in META-INF.';
  writeFileSync(file, [heading, ...notices].join(`\n\n${'-'.repeat(80)}\n\n`));
}
