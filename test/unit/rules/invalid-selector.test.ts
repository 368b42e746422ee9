import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import * as path from 'node:path';
import { applyEdits, constants, findingsIn, JAVA, operatorTree, textAt, writeTree } from '../../bed/projects';

const labels = (text) => ({ [`${JAVA}/Labels.java`]: constants(text) });

describe('invalid-selector', () => {
  for (const selector of [
    '"app in (a,b),!old"',
    '""',
    '"${app.selector}"',
    '"app in (" + Elsewhere.NAMES',
    '"app=" + "web"',
  ])
    it(`allows ${selector}`, async () =>
      assert.deepEqual(await findingsIn(writeTree(operatorTree(selector))), []));

  for (const [typed, meant] of [
    ['tier in a', 'tier in (a)'],
    ['tier notin a, b,app=web', 'tier notin (a,b),app=web'],
  ])
    it(`corrects ${typed}`, async () => {
      const root = writeTree(operatorTree(`"${typed}"`));
      const [{ fixes, location }] = await findingsIn(root);
      applyEdits(fixes[0].edits);
      assert.ok(readFileSync(location.file, 'utf8').includes(`"${meant}"`));
      assert.deepEqual(await findingsIn(root), []);
    });

  for (const [selector, marked, file = 'SampleReconciler.java'] of [
    ['"app:web"', ':'],
    ['/* é😀 */ "app=web" + " or db"', 'or'],
    ['"app=web,\\tenv;x"', ';'],
    ['"app=web,"', ','],
    ['"tier=web," + Labels.SELECTOR', '*', 'Labels.java'],
  ]) {
    it(`points at "${marked}" in ${selector}`, async () => {
      const findings = await findingsIn(writeTree(operatorTree(selector, labels('app=we*'))));
      assert.deepEqual(
        findings.map(({ rule, severity, location }) => [
          rule,
          severity,
          path.basename(location.file),
          textAt(location),
        ]),
        [['invalid-selector', 'error', file, marked]],
      );
      const uses = (findings[0].related ?? []).map(({ location }) => textAt(location));
      assert.deepEqual(uses, file === 'Labels.java' ? [selector] : []);
    });
  }
});
