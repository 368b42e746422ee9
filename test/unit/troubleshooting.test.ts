import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { filesUnder } from '../../dev/tools';
import { rules as allRules } from '../../src/rules';
import { packageFile } from '../../src/package-files';

describe('docs/troubleshooting.md', () => {
  const page = readFileSync(packageFile('docs', 'troubleshooting.md'), 'utf8');

  it('leads to every rule that a log can show', () => {
    const rules = allRules.filter(({ log }) => log).map(({ id }) => id);
    assert.ok(rules.length > 20);
    assert.deepEqual(
      rules.filter((rule) => !page.includes(`(rules/${rule}.md)`)),
      [],
    );
  });

  it('quotes only messages that the product gives', () => {
    const product = ['src', 'probes/go', 'probes/jvm/src/main']
      .flatMap((folder) => filesUnder(packageFile(folder)))
      .map((file) => readFileSync(file, 'utf8'))
      .join();
    const firstCells = page
      .split('## From Cacheglass itself')[1]!
      .match(/^\|[^|]*/gm)!
      .join();
    const quoted = Array.from(firstCells.matchAll(/`([^`]+)`/g), ([, text]) => text!);
    assert.ok(quoted.length > 20);
    assert.deepEqual(
      quoted.filter((text) => !product.includes(text)),
      [],
    );
  });
});
