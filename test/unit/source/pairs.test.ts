import assert from 'node:assert/strict';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import * as path from 'node:path';
import type { Finding } from '../../../src/model/finding';
import { packageFile } from '../../../src/package-files';
import { findingsIn, writeTree } from '../../bed/projects';

const PAIRS = packageFile('test', 'fixtures', 'cases', 'pairs');

function findingsOf(name: string, half: 'faulty' | 'fixed'): Promise<Finding[]> {
  const root = writeTree({});
  cpSync(path.join(PAIRS, name, half), root, { recursive: true });
  return findingsIn(root);
}

/** Each folder holds a project before and after a fix, and in `rule.txt` the id of the rule that names the fault. */
describe('projects before and after a fix', () => {
  for (const name of readdirSync(PAIRS))
    it(`names the fault of ${name}, and passes its fix`, async () => {
      const rule = readFileSync(path.join(PAIRS, name, 'rule.txt'), 'utf8').trim();
      const [faulty, fixed] = [await findingsOf(name, 'faulty'), await findingsOf(name, 'fixed')];
      const count = (findings: Finding[]): number => findings.filter((each) => each.rule === rule).length;
      assert.deepEqual(
        fixed.filter(({ severity }) => severity !== 'hint'),
        [],
      );
      assert.ok(count(faulty) > count(fixed), JSON.stringify(faulty.map(({ message }) => message)));
    });
});
