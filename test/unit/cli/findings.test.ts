import assert from 'node:assert/strict';
import * as path from 'node:path';
import { findingToJson } from '../../../src/app/findings';
import { exitCodeOf, formatFindings } from '../../../src/cli/findings';
import { harmless } from '../../../src/cli/output';
import { toSarif } from '../../../src/cli/sarif';
import { rules } from '../../../src/rules';

const location = {
  file: path.resolve('src/A b.java'),
  range: { start: { line: 2, character: 4 }, end: { line: 2, character: 9 } },
};
const finding = { rule: 'invalid-selector', severity: 'error', message: 'Wrong.', evidence: 'source' };
const json = (value) => JSON.parse(JSON.stringify(findingToJson(value)));
const result = (findings, more = {}) => ({
  findings: findings.map(findingToJson),
  checked: { controllers: 4 },
  notChecked: [],
  nothingChecked: false,
  ...more,
});

describe('printing findings', () => {
  it('gives the place, the other end, the fix and a count', () => {
    const full = {
      ...finding,
      location,
      related: [{ location, message: 'Here.' }],
      fixes: [{ title: 'Mend', edits: [] }],
    };
    assert.equal(
      formatFindings(result([full, { ...finding, severity: 'hint' }])),
      'src/A b.java:3:5: error: Wrong. [invalid-selector]\n  src/A b.java:3:5: Here.\n  Fix: Mend\n\n' +
        'hint: Wrong. [invalid-selector]\n\n1 error, 1 hint in 4 controllers.',
    );
  });

  it('never says "No findings" without what that covers', () => {
    const texts = [
      {},
      { notChecked: ['A is broken.'] },
      { notChecked: ['A is broken.', 'So is B.'] },
      { notChecked: ['A is broken.'], nothingChecked: true },
    ].map((more) => formatFindings(result([], more)));
    assert.deepEqual(texts, [
      'No findings in 4 controllers.',
      'No findings in 4 controllers. Not checked: A is broken.',
      'No findings in 4 controllers. Not checked:\n  A is broken.\n  So is B.',
      'Nothing was checked. A is broken.',
    ]);
  });

  it('gives SARIF a description of every rule that stands alone, and messages without placeholders', () => {
    const all = rules.map(({ id }) => ({ ...finding, rule: id, message: 'Add { verbs: [list] } or {0}.' }));
    const [{ tool, results }] = toSarif(result(all)).runs;
    assert.equal(results[0].message.text, 'Add {{ verbs: [list] }} or {{0}}.');
    assert.equal(tool.driver.rules.length, rules.length);
    for (const { id, fullDescription, help } of tool.driver.rules) {
      assert.match(fullDescription.text, /^[^#`\n]{30,}$/, id);
      assert.doesNotMatch(help.markdown, /\]\((?!https?:)[^)\s]*(\.md|#)/, id);
    }
  });

  it('counts positions from 1 in JSON, and leaves out unknown ones', () => {
    const place = { file: 'src/A b.java', line: 3, column: 5, endLine: 3, endColumn: 10 };
    assert.deepEqual(json({ ...finding, location }), { ...finding, ...place });
    assert.deepEqual(json(finding), finding);
  });

  it('fails on errors and warnings only', () => {
    const codes = ['error', 'warning', 'hint'].map((severity) => exitCodeOf([{ ...finding, severity }]));
    assert.deepEqual([...codes, exitCodeOf([])], [1, 1, 0, 0]);
  });

  it('disarms terminal escapes, and keeps JSON the same', () => {
    const text = 'a\x1b[2J\x9b\r\u202eé\tb';
    assert.equal(harmless(text), 'a\\u001b[2J\\u009b\\u000d\\u202eé\tb');
    assert.equal(JSON.parse(harmless(JSON.stringify(text))), text);
  });
});
