import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { packageFile } from '../../../src/package-files';
import { type RuleId, ruleTitles } from '../../../src/rules';
import { GO_MOD, goFile } from '../../bed/go-projects';
import { findingsIn, writeTree } from '../../bed/projects';
import { withoutAdvice } from '../source/go/support';

/** The first example under each heading of a page. */
function examplesOf(...page: string[]): Map<string, Record<string, string>> {
  const sections = readFileSync(packageFile('docs', ...page), 'utf8').matchAll(
    /^## (.*)\n(?:(?!^## )[^])*?```(go|go\.mod)\n([^]*?)```/gm,
  );
  return new Map(
    [...sections].map(([, heading, language, code]) => [
      heading!,
      language === 'go'
        ? { 'go.mod': GO_MOD, 'main.go': goFile('main', code!) }
        : { 'go.mod': code!, 'main.go': 'package main' },
    ]),
  );
}

const rulesIn = async (tree: Record<string, string> | undefined, about: string) =>
  withoutAdvice(await findingsIn(writeTree(tree!)), about as RuleId).map(({ rule }) => rule);

describe('the Go examples in the manual', () => {
  for (const rule of [
    'cache-read-before-start',
    'callback-type-mismatch',
    'created-kind-not-watched',
    'generation-filter-drops-updates',
    'missing-watch-permission',
    'read-kind-not-watched',
    'selector-matches-everything',
    'unsupported-field-selector',
    'watch-stuck-ahead',
  ]) {
    it(`are wrong and right as the page of ${rule} says`, async () => {
      const examples = examplesOf('rules', `${rule}.md`);
      assert.deepEqual(
        [await rulesIn(examples.get('Wrong'), rule), await rulesIn(examples.get('Right'), rule)],
        [[rule], []],
      );
    });
  }

  it('have the fault of their page under "In Go"', async () => {
    const examples = Object.keys(ruleTitles)
      .map((rule) => [rule, examplesOf('rules', `${rule}.md`).get('In Go')] as const)
      .filter(([, tree]) => tree);
    assert.ok(examples.length >= 9);
    for (const [rule, tree] of examples) assert.deepEqual(await rulesIn(tree, rule), [rule]);
  });
});
