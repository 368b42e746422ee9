import assert from 'node:assert/strict';
import * as path from 'node:path';
import { exitCodeOf, findingToJson, formatFindings, harmless } from '../../../src/cli/findings';

const location = {
  file: path.resolve('src/A b.java'),
  range: { start: { line: 2, character: 4 }, end: { line: 2, character: 9 } },
};
const finding = { rule: 'invalid-selector', severity: 'error', message: 'Wrong.', evidence: 'source' };
const json = (value) => JSON.parse(JSON.stringify(findingToJson(value)));

describe('printing findings', () => {
  it('gives the place, the other end, the fix and a count', () => {
    const full = {
      ...finding,
      location,
      related: [{ location, message: 'Here.' }],
      fixes: [{ title: 'Mend', edits: [] }],
    };
    assert.equal(
      formatFindings([full, { ...finding, severity: 'hint' }]),
      'src/A b.java:3:5: error: Wrong. [invalid-selector]\n  src/A b.java:3:5: Here.\n  Fix: Mend\n\n' +
        'hint: Wrong. [invalid-selector]\n\n1 error, 1 hint.',
    );
    assert.equal(formatFindings([]), 'No findings.');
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
