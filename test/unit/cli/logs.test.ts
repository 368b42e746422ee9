import assert from 'node:assert/strict';
import * as path from 'node:path';
import { LogsResult } from '../../../src/app/logs';
import { MAX_LINE_LENGTH } from '../../../src/logs/lines';
import { cacheglass, cacheglassJson } from '../../bed/cli';
import { writeTree } from '../../bed/projects';
import { exhausted, logged } from '../logs/samples';

const fine = `${logged('INFO', 'Fine')}\n`;
const faulty = `${exhausted('east/shop')}\n`;
const long = `${logged('INFO', 'x'.repeat(MAX_LINE_LENGTH))}\n`;

describe('cacheglass logs', () => {
  for (const [name, input, why] of [
    ['an empty input', '', /empty/],
    ['an unknown format', 'error: You must be logged in to the server\n', /known log format/],
    ['one line past the limit', long, /read only that far/],
  ] as const)
    it(`exits with 2 for ${name}`, async () => {
      const { code, stdout } = await cacheglass(['logs', '-'], { input });
      assert.equal(code, 2);
      assert.match(stdout, /^Nothing was checked\./);
      assert.match(stdout, why);
    });

  it('passes a healthy log, and names the line that it could not read whole', async () => {
    const { code, json } = await cacheglassJson(['logs', '-'], { input: fine + long + fine });
    const { checked, notChecked } = LogsResult.parse(json);
    assert.deepEqual([code, checked, notChecked.length], [0, { lines: 3, records: 3 }, 1]);
  });

  it("applies the project's config, wherever the log is", async () => {
    const log = path.join(writeTree({ 'a.log': faulty }), 'a.log');
    const levels = ['off', 'hint'].map(async (level) => {
      const cwd = writeTree({ 'cacheglass.json': JSON.stringify({ rules: { 'retries-exhausted': level } }) });
      const { code, json } = await cacheglassJson(['logs', log], { cwd });
      return [code, ...json.findings.map(({ severity, line }) => `${severity}:${line}`)];
    });
    assert.deepEqual(await Promise.all(levels), [[0], [0, 'hint:1']]);
  });

  it('minds a faulty config only where it applies', async () => {
    const cwd = writeTree({ 'a.log': faulty, 'other/cacheglass.json': '{' });
    const [here, there] = await Promise.all(
      ['.', 'other'].map((project) => cacheglass(['logs', 'a.log', '--project', project], { cwd })),
    );
    assert.deepEqual([here.code, here.stderr, there.code], [1, '', 2]);
    assert.match(there.stderr, /other.cacheglass.json:1:2: This is not valid JSON/);
  });

  it('reads several files and folders, and names the one that is no log', async () => {
    const cwd = writeTree({ 'a.log': fine, 'pods/one/0.log': fine + faulty, 'pods/notes': 'Hello\n' });
    const { code, json } = await cacheglassJson(['logs', 'a.log', 'pods'], { cwd });
    assert.deepEqual(
      [code, json.lines, json.findings.map(({ file, line }) => `${file}:${line}`)],
      [1, 4, ['pods/one/0.log:2']],
    );
    assert.match(json.notChecked.join('\n'), /^notes: No line is in a known log format[^\n]*$/);
    assert.match((await cacheglass(['logs', 'absent'], { cwd })).stderr, /no file or folder "absent"/);
  });
});
