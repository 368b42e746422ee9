// Usage: npx tsx test/accuracy/measure.ts FOLDER…
// Lists the Java findings in each folder, counts what was resolved, and plants faults in memory, one at a time.
import { existsSync } from 'node:fs';
import * as path from 'node:path';
import type { Finding } from '../../src/model/finding';
import type { Wiring } from '../../src/model/wiring';
import { checkWiring } from '../../src/rules/source';
import { createJavaFrontend } from '../../src/source/java';
import { Workspace } from '../../src/source/workspace';
import { plants } from './plants';

const share = (outcomes: boolean[]) => `${outcomes.filter(Boolean).length} of ${outcomes.length}`;

function resolution({ controllers }: Wiring): string {
  const informers = controllers.flatMap(({ sources }) => sources).filter(({ informer }) => informer);
  const selectors = informers.filter((source) => source.labelSelector ?? source.unresolvedSelector);
  const mappers = informers.flatMap(({ mapper, reverseMapper }) => [
    mapper,
    ...(reverseMapper ? [reverseMapper] : []),
  ]);
  const followed = mappers.map((mapper) => mapper !== undefined && mapper.strategy !== 'unknown');
  const scoped = mappers.map(
    (mapper, index) =>
      followed[index] &&
      (mapper!.strategy !== 'custom' || mapper!.targets.some(({ namespace }) => namespace !== 'unknown')),
  );
  return (
    `${controllers.length} controllers; selectors ${share(selectors.map(({ labelSelector }) => Boolean(labelSelector)))}; ` +
    `mappers followed ${share(followed)}, with known ids ${share(scoped)}`
  );
}

async function measure(root: string): Promise<void> {
  const workspace = new Workspace([root]);
  const frontend = await createJavaFrontend(workspace);
  const baseline = checkWiring(frontend.wiring());
  const place = (file: string, line: number) => `${path.relative(root, file)}:${line}`;
  console.log(`\n${root}: ${resolution(frontend.wiring())}`);
  for (const { severity, rule, location, message } of baseline) {
    console.log(`  ${severity} ${rule} ${place(location!.file, location!.range.start.line + 1)} ${message}`);
  }
  const edit = (file: string, text?: string) => {
    workspace.setOverlay(file, text);
    frontend.changed(file);
  };
  const isNew = ({ rule, message, location }: Finding) =>
    !baseline.some(
      (old) => old.rule === rule && old.message === message && old.location?.file === location?.file,
    );
  // JOSDK's own implementation and its unit tests are no operator, and neither are other projects' tests.
  const isJosdk = existsSync(path.join(root, 'operator-framework-core'));
  const isOperator = (file: string) =>
    isJosdk ? /sample-operators|operator-framework\/src\/test/.test(file) : !file.includes('/src/test/');
  const texts = new Map(
    workspace
      .withSuffix('.java')
      .filter(isOperator)
      .map((file) => [file, workspace.text(file) ?? '']),
  );
  const all = [...texts.values()].filter((text) => text.includes('@Dependent')).join('\n');
  const total: boolean[] = [];
  for (const plant of plants) {
    const outcomes: boolean[] = [];
    for (const [file, text] of texts) {
      for (const match of text.includes('javaoperatorsdk') ? text.matchAll(plant.site) : []) {
        const before = text.slice(0, match.index);
        if (
          /^\s*(\*|\/\/)/.test(before.slice(before.lastIndexOf('\n'))) ||
          plant.applies?.(text, match, all) === false
        )
          continue;
        edit(file, before + plant.replace(match) + text.slice(match.index + match[0].length));
        const found = checkWiring(frontend.wiring()).some(
          (finding) => finding.rule === plant.rule && isNew(finding),
        );
        edit(file);
        outcomes.push(found);
        if (!found) console.log(`  missed: ${plant.name} at ${place(file, before.split('\n').length)}`);
      }
    }
    if (outcomes.length > 0) console.log(`  ${plant.name}: ${share(outcomes)}`);
    total.push(...outcomes);
  }
  console.log(`  planted faults found: ${share(total)}`);
  frontend.dispose();
}

void (async () => {
  for (const folder of process.argv.slice(2)) await measure(path.resolve(folder));
})();
