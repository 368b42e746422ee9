// What the extension costs the editor, and how soon a row follows, while attached to BOOKS objects under churn.
import { guard } from './figures';
import { benchmark, percentile, spread } from './measure';
import assert from 'node:assert/strict';
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { packageFile } from '../../src/package-files';
import { packageExtension } from '../../dev/editor-server';
import { eventually } from '../../dev/eventually';
import { Child, temporaryFolder } from '../../dev/processes';
import { BigLibrary } from './big-library';
import type { HostFigures } from './editor-host';

const BOOKS = Number(process.env.BOOKS ?? 50_000);
const SECONDS = Number(process.env.CHURN_SECONDS ?? 40);
/** A rate that leaves the editor a core, to tell its own delays from those of a machine that is overrun. */
const CALM_WRITES_PER_SECOND = 25;

type Sighting = { at: number; version: number };

/** Edits the book whose row is watched, and gives the time at which the operator saw each version. */
async function editWatchedBook(library: BigLibrary, goOn: () => boolean): Promise<Sighting[]> {
  const seen = [];
  while (goOn()) {
    const { resourceVersion } = (await library.edit(0)).metadata;
    const query = { type: 'event', source: library.source, key: 'wing-0/book-0', limit: 5 } as const;
    const { at } = await eventually(async () => {
      const { items } = await library.probe.read('history', query);
      const event = items.find((each) => each.type === 'event' && each.resourceVersion === resourceVersion);
      assert.ok(event);
      return event;
    });
    seen.push({ at, version: Number(resourceVersion) });
    await sleep(150 + Math.random() * 200);
  }
  return seen;
}

function lagsOf(seen: Sighting[], draws: Sighting[]): number[] {
  // The last edits came after the editor had stopped taking notes.
  const lags = seen.flatMap(({ at, version }) => {
    const draw = draws.find((each) => each.version >= version);
    return draw ? draw.at - at : [];
  });
  assert.ok(lags.length > 0.8 * seen.length, `The row followed only ${lags.length} of ${seen.length} edits.`);
  return lags;
}

benchmark(async () => {
  guard('VSIX size, MB', statSync(await packageExtension()).size / 1e6);
  const library = await BigLibrary.start(BOOKS);
  const folder = temporaryFolder('bench');
  const result = path.join(folder, 'figures.json');
  const { controllers } = await library.probe.read('state', {});
  const plan = {
    ...library.announcement,
    kubeconfig: library.cluster.kubeconfig,
    controller: controllers[0]!.name,
    source: library.source,
    seconds: SECONDS,
  };
  writeFileSync(path.join(folder, 'plan.json'), JSON.stringify(plan));
  const editor = new Child(
    process.execPath,
    ['--require', 'tsx/cjs', 'test/editor/run.ts', 'test/bench/editor-host.ts'],
    {
      cwd: packageFile(),
      env: { CACHEGLASS_BENCH_FOLDER: folder },
    },
  );
  const hasReached = (step: string) => !editor.alive || existsSync(path.join(folder, step));
  const reaching = (step: string) => eventually(() => assert.ok(hasReached(step)), 300_000 + SECONDS * 1000);
  await reaching('ready');
  const stopChurn = library.churn();
  const seen = await editWatchedBook(library, () => !hasReached('calm'));
  const rate = await stopChurn();
  const trickle = setInterval(() => void library.edit(), 1000 / CALM_WRITES_PER_SECOND);
  const seenWhenCalm = await editWatchedBook(library, () => !hasReached('figures.json'));
  clearInterval(trickle);
  await editor.exited;
  assert.ok(existsSync(result), editor.output);

  const figures: HostFigures = JSON.parse(readFileSync(result, 'utf8'));
  const [lags, calmLags] = [lagsOf(seen, figures.draws), lagsOf(seenWhenCalm, figures.draws)];
  console.log(
    `${BOOKS} objects, ${Math.round(rate)} writes a second. From the operator to the row: ${spread(lags, 'ms')}`,
  );
  console.log(`At ${CALM_WRITES_PER_SECOND} writes a second: ${spread(calmLags, 'ms')}`);
  console.log(`Extra heap at its lowest: ${Math.round(figures.keptMegabytes)} MB`);
  guard('Activation, ms', figures.activationMs);
  guard('Extra memory in the extension host, MB', figures.extraMegabytes);
  guard('From the operator seeing a write to its row, p95, ms', percentile(lags, 0.95));
  guard('The same at 25 writes a second', percentile(calmLags, 0.95));
});
