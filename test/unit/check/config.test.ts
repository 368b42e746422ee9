import Ajv from 'ajv';
import assert from 'node:assert/strict';
import * as path from 'node:path';
import { Config } from '../../../src/check/config';
import { jsonSchemas } from '../../../src/check/json-schemas';
import { checkPaths } from '../../../src/check/paths';
import { plugin, project } from '../../bed/fat-jars';
import { textAt, writeTree } from '../../bed/projects';

const faulty = project(plugin('shade'))['pom.xml'];
const level = (value) => JSON.stringify({ rules: { 'unmerged-service-files': value } });
const fitsSchema = new Ajv({ strict: false }).compile(jsonSchemas['config.schema.json']);

async function reported(tree, target = '.') {
  const root = writeTree({ 'a/pom.xml': faulty, 'b/pom.xml': faulty, ...tree });
  const { findings, configProblems } = await checkPaths([path.join(root, target)]);
  assert.deepEqual(configProblems, []);
  return findings.map(
    ({ location, severity }) => `${path.basename(path.dirname(location.file))} ${severity}`,
  );
}

describe('cacheglass.json', () => {
  it('sets levels, and the nearest one counts', async () => {
    assert.deepEqual(await reported({}), ['a warning', 'b warning']);
    assert.deepEqual(
      await reported({ 'cacheglass.json': level('error'), 'b/cacheglass.json': level('hint') }),
      ['a error', 'b hint'],
    );
    assert.deepEqual(await reported({ 'cacheglass.json': level('off') }), []);
  });

  it('counts from above the checked folder, but not from outside the repository', async () => {
    assert.deepEqual(await reported({ 'cacheglass.json': level('error') }, 'a'), ['a error']);
    assert.deepEqual(await reported({ 'cacheglass.json': level('error'), 'a/.git/HEAD': '' }, 'a'), [
      'a warning',
    ]);
  });

  it('excludes by pattern', async () => {
    for (const exclude of [['a'], ['a/'], ['./a/**'], ['*.xml', '!b/*.xml']])
      assert.deepEqual(
        await reported({ 'cacheglass.json': JSON.stringify({ exclude }) }),
        ['b warning'],
        String(exclude),
      );
  });

  it('reads the file as people save it', async () => {
    const text = '\uFEFF{\r\n // Why.\r\n "$schema": "x",\r\n "exclude": ["b",],\r\n}';
    assert.deepEqual(await reported({ 'cacheglass.json': text }), ['a warning']);
    assert.deepEqual(await reported({ 'cacheglass.json': '' }), ['a warning', 'b warning']);
  });

  for (const [text, marked, message] of [
    ['{"rules": {"invalid-selectr": "off"}}', '"invalid-selectr"', /nearest is "invalid-selector"/],
    ['{"rules": {"constructor": "off"}}', '"constructor"', /no rule/],
    ['{"rules": {"invalid-selector": "warn"}}', '"warn"', /"error", "warning", "hint" or "off"/],
    ['{"rules": []}', '[]', /"rules" must be an object/],
    ['{"exclude": "src"}', '"src"', /must be a list/],
    ['{"exclude": [1]}', '1', /must be a string/],
    ['{"ignore": []}', '"ignore"', /no setting "ignore"/],
    ['null', 'null', /must be an object/],
  ]) {
    it(`refuses ${text}, as its schema does`, async () => {
      const { configProblems } = await checkPaths([writeTree({ 'cacheglass.json': text })]);
      assert.deepEqual(
        configProblems.map(({ location }) => textAt(location)),
        [marked],
      );
      assert.match(configProblems[0].message, message);
      assert.equal(fitsSchema(JSON.parse(text)), false);
      assert.equal(fitsSchema(JSON.parse(level('hint'))), true);
    });
  }

  it('names broken JSON, and refuses deep nesting', () => {
    assert.match(
      new Config('/c', '{"rules": {} "exclude": []}').problems[0].message,
      /not valid JSON: comma expected/,
    );
    assert.match(new Config('/c', '['.repeat(50_000)).problems[0].message, /too deeply nested/);
  });
});
