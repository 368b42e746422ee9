// Usage: npx tsx test/accuracy/measure.ts FOLDER…
// Lists the findings in each folder, counts what was resolved, and plants faults in memory, one at a time.
import * as path from 'node:path';
import type { Finding } from '../../src/model/finding';
import type { Wiring } from '../../src/model/wiring';
import { checkWiring } from '../../src/rules/engine/source';
import { Workspace } from '../../src/source/workspace';
import { go } from './go-plants';
import { java } from './java-plants';
import type { Language, Plant } from './plant';

const share = (outcomes: boolean[]) => `${outcomes.filter(Boolean).length} of ${outcomes.length}`;

function resolution({ controllers }: Wiring): string {
  const informers = controllers
    .flatMap(({ sources }) => sources)
    .filter(({ informer, role }) => informer && !role);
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

function placesFor(plant: Plant, texts: Map<string, string>, all: string, most: number) {
  const places = [...texts].flatMap(([file, text]) =>
    [...text.matchAll(plant.site)]
      .filter((match) => {
        const line = text.slice(text.lastIndexOf('\n', match.index - 1) + 1, match.index);
        return !/^\s*(\*|\/\/)/.test(line) && plant.applies?.(text, match, all) !== false;
      })
      .map((match) => ({ file, text, match })),
  );
  if (places.length <= most) return places;
  return Array.from({ length: most }, (_, at) => places[Math.round((at * (places.length - 1)) / (most - 1))]);
}

async function measure(root: string, workspace: Workspace, language: Language): Promise<void> {
  const frontend = await language.createFrontend(workspace);
  const baseline = checkWiring(frontend.wiring());
  const relative = (file: string) => path.relative(root, file).replaceAll(path.sep, '/');
  console.log(`\n${root}: ${resolution(frontend.wiring())}`);
  for (const { severity, rule, location, message } of baseline)
    console.log(
      `  ${severity} ${rule} ${relative(location!.file)}:${location!.range.start.line + 1} ${message}`,
    );
  const edit = (file: string, text?: string) => {
    workspace.setOverlay(file, text);
    frontend.changed(file);
  };
  const isNew = ({ rule, severity, message, location }: Finding) =>
    severity !== 'hint' &&
    !baseline.some(
      (old) => old.rule === rule && old.message === message && old.location?.file === location?.file,
    );
  const texts = new Map(
    workspace
      .withSuffix(language.suffix)
      .map((file) => [file, workspace.text(file) ?? ''] as const)
      .filter(([file, text]) => language.isOperator(relative(file), text, root)),
  );
  const all = language.context([...texts.values()]);
  const total: boolean[] = [];
  for (const plant of language.plants) {
    const outcomes = placesFor(plant, texts, all, language.places).map(({ file, text, match }) => {
      const before = text.slice(0, match.index);
      const planted = before + plant.replace(match) + text.slice(match.index + match[0].length);
      edit(file, language.complete?.(planted) ?? planted);
      const found = checkWiring(frontend.wiring()).some((each) => each.rule === plant.rule && isNew(each));
      edit(file);
      if (!found) console.log(`  missed: ${plant.name} at ${relative(file)}:${before.split('\n').length}`);
      return found;
    });
    if (outcomes.length > 0) console.log(`  ${plant.name}: ${share(outcomes)}`);
    total.push(...outcomes);
  }
  console.log(`  planted faults found: ${share(total)}`);
  frontend.dispose();
}

void (async () => {
  for (const root of process.argv.slice(2).map((folder) => path.resolve(folder))) {
    const workspace = new Workspace([root]);
    const size = ({ suffix }: Language) => workspace.withSuffix(suffix).length;
    await measure(root, workspace, size(go) > size(java) ? go : java);
  }
})();
