import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { ruleTitles } from '../../../src/rules';
import { packageFile } from '../../../src/package-files';
import { build, OPERATOR } from '../../bed/fat-jars';
import { findingsIn, JAVA, operatorTree, pom, reconciler, writeTree } from '../../bed/projects';

const pageOf = (id) => readFileSync(packageFile('docs', 'rules', `${id}.md`), 'utf8');

describe('the pages of the rules', () => {
  const ids = Object.keys(ruleTitles);

  it('are one for each id, which they begin with', () => {
    assert.deepEqual(readdirSync(packageFile('docs', 'rules')).sort(), ids.map((id) => `${id}.md`).sort());
    for (const id of ids) assert.match(pageOf(id), new RegExp(`^# \`?${id}\\b`));
  });

  it('are all in the index, with their titles', () => {
    const index = readFileSync(packageFile('docs', 'rules.md'), 'utf8');
    const rows = [...index.matchAll(/^\| \[([\w-]+)\]\(rules\/\1\.md\) +\| (.*?) +\| \w/gm)];
    assert.deepEqual(Object.fromEntries(rows.map(([, id, title]) => [id, title])), ruleTitles);
  });

  const imports = reconciler('').split('@')[0];
  for (const [id, projectOf] of Object.entries({
    'invalid-selector': (code) => operatorTree('""', { [`${JAVA}/WebReconciler.java`]: imports + code }),
    'mixed-client-versions': (code) => ({ 'pom.xml': pom(code) }),
    'unmerged-service-files': (code) => ({ 'pom.xml': pom(OPERATOR + build(code)) }),
  })) {
    it(`show a wrong and a right example of ${id}`, async () => {
      for (const [heading, expected] of [
        ['Wrong', [id]],
        ['Right', []],
      ]) {
        const [, code] = new RegExp(`## ${heading}\n[^]*?\`\`\`\\w+\n([^]*?)\`\`\``).exec(pageOf(id));
        assert.deepEqual(
          (await findingsIn(writeTree(projectOf(code)))).map(({ rule }) => rule),
          expected,
        );
      }
    });
  }
});
