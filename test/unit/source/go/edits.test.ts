import assert from 'node:assert/strict';
import * as path from 'node:path';
import fc from 'fast-check';
import { Analysis } from '../../../../src/check/analysis';
import { Outdated } from '../../../../src/source/frontend';
import { goFile, goProject } from '../../../bed/go-projects';
import { writeTree } from '../../../bed/projects';
import { child, CONTROL, CREATE, index, list } from './support';

const mainWith = (reconcile: string, main = '') =>
  goProject({
    options:
      'Cache: cache.Options{DefaultLabelSelector: labels.SelectorFromSet(labels.Set{"app": names.App})}',
    watches: '.Owns(&corev1.ConfigMap{})',
    reconcile,
    main,
  })['main.go'];
const creates = `${child('Namespace: widget.Namespace, Labels: names.Labels()')}${CONTROL}${CREATE}`;
const lists = list('v1.Widget', 'client.MatchingFields{names.Field: "a"}');
const names = (declarations: string) => goFile('names', declarations);

/** The texts that each file may have. It starts with the first, and `undefined` is a file that is not there. */
const versions: Record<string, (string | undefined)[]> = {
  'main.go': [
    mainWith(`${creates}\n${lists}`),
    mainWith(`\n\n${lists}\n${creates}`, index('v1.Widget', '"color"')),
    mainWith(`${child()}${CREATE}`),
    mainWith(`${creates}\nif {`),
  ],
  'internal/names/names.go': [
    names('const App = "web"\nvar Field = "color"'),
    names('const App = "db"\nvar Field = "size"'),
    names('var Field = "color"'),
  ],
  'internal/names/labels.go': [
    names('func Labels() map[string]string { return map[string]string{"app": "web"} }'),
    names('func Labels() map[string]string { return map[string]string{"app": "other"} }'),
    names('func unused() {}'),
  ],
  // The evaluation only glances at the first version of these, and each other version changes what a glance shows.
  'internal/names/idle.go': [
    names('func idle() {}'),
    names('// A remark.\nfunc idle() {}'),
    names('const App = "a b"'),
    names('func idle() { Field = "" }'),
    names('func idle() { labels.Parse("a:b") }'),
  ],
  'internal/names/doc.go': ['package names\n', 'package renamed\n'],
  'api/v1/doc.go': ['package v1\n', '// +groupName=other.test\npackage v1\n'],
  'internal/names/new.go': [
    undefined,
    names('func more() { labels.Parse("c;d") }'),
    names('const App = "web"'),
  ],
};

describe('a Go module that is edited', () => {
  const first = Object.entries(versions).flatMap(([file, [text]]) => (text ? [[file, text]] : []));
  const root = writeTree(goProject({ files: Object.fromEntries(first) }));
  const outcomeOf = async (analysis: Analysis) => ({
    findings: await analysis.checkFixes((await analysis.report()).findings),
    controllers: (await analysis.wiring()).controllers.map(({ primary, sources }) => ({ primary, sources })),
  });

  it('has the findings of a cold run, whatever the edits and wherever a check was given up', async () => {
    const edit = fc.record({
      change: fc.constantFrom(
        ...Object.entries(versions).flatMap(([file, texts]) => texts.map((text) => ({ file, text }))),
      ),
      /** How many functions run before the next edit arrives, when it does not wait for the end. */
      patience: fc.option(fc.nat(20), { freq: 2 }),
    });
    const seen = { rules: new Set<string>(), givenUp: 0 };
    const property = fc.asyncProperty(fc.array(edit, { minLength: 4, maxLength: 8 }), async (edits) => {
      let left = Infinity;
      const warm = new Analysis([root], [], () => left-- <= 0);
      const typed = new Map<string, string | undefined>();
      await warm.report();
      for (const { change, patience } of edits) {
        typed.set(path.join(root, change.file), change.text);
        warm.edit(path.join(root, change.file), change.text);
        left = patience ?? Infinity;
        const outcome = await outcomeOf(warm).catch((error) => assert.ok(error instanceof Outdated, error));
        if (!outcome) {
          seen.givenUp++;
          continue;
        }
        const cold = new Analysis([root]);
        for (const [file, text] of typed) cold.edit(file, text);
        assert.deepEqual(outcome, await outcomeOf(cold));
        cold.dispose();
        for (const { rule } of outcome.findings) seen.rules.add(rule);
      }
      warm.dispose();
    });
    await fc.assert(property, { seed: 1, numRuns: 30 });
    assert.ok(seen.givenUp > 0 && seen.rules.size >= 3, `${seen.givenUp} ${[...seen.rules].join()}`);
  }).timeout(60_000);

  it('is not evaluated again for an edit that changes nothing that was read', async () => {
    let runs = 0;
    const analysis = new Analysis([root], [], () => ++runs < 0);
    const runsAfter = async (version: number) => {
      runs = 0;
      analysis.edit(path.join(root, 'internal/names/idle.go'), versions['internal/names/idle.go'][version]);
      await analysis.report();
      return runs;
    };
    assert.ok((await runsAfter(0)) > 0);
    assert.equal(await runsAfter(1), 0);
    assert.ok((await runsAfter(3)) > 0);
    analysis.dispose();
  });
});
