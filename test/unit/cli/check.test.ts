import assert from 'node:assert/strict';
import * as path from 'node:path';
import { CheckResult } from '../../../src/app/check';
import { cacheglass, cacheglassJson } from '../../bed/cli';
import { plugin, project } from '../../bed/fat-jars';
import { constants, JAVA, NO_ROLE, operatorTree, reconciler, writeTree } from '../../bed/projects';

const faulty = operatorTree('Labels.SELECTOR', { [`${JAVA}/Labels.java`]: constants('app:web') });
const place = ({ rule, file, line, column }) => `${rule} ${file}:${line}:${column}`;
const FAULT = `invalid-selector ${JAVA}/Labels.java:4:38`;

describe('cacheglass check', () => {
  it('prints the findings of the working folder, and exits with 1', async () => {
    const { code, stdout, stderr } = await cacheglass(['check'], { cwd: writeTree(faulty) });
    assert.deepEqual([code, stderr], [1, '']);
    assert.match(
      stdout,
      /^src\/main\/java\/com\/example\/Labels.java:4:38: error: .*\[invalid-selector\]\n.*SampleReconciler.java:8:42: .*\n\n1 error in 1 controller and 1 build file. Not checked: Permissions .*\n$/,
    );
  });

  it('exits with 0 when clean, and says what it checked', async () => {
    assert.deepEqual(await cacheglass(['check', writeTree(operatorTree('"a=b"'))]), {
      code: 0,
      stdout: `No findings in 1 controller and 1 build file. Not checked: ${NO_ROLE}\n`,
      stderr: '',
    });
  });

  it('exits with 2 when it could check nothing, and says why in every format', async () => {
    const why = /No JOSDK or controller-runtime controller/;
    const [text, json, sarif] = await Promise.all(
      ['text', 'json', 'sarif'].map((format) => cacheglass(['check', '--format', format])),
    );
    assert.deepEqual([text.code, json.code, sarif.code], [2, 2, 2]);
    assert.match(text.stdout, /^Nothing was checked\. No JOSDK/);
    const { checked, notChecked } = CheckResult.parse(JSON.parse(json.stdout));
    assert.equal(checked.controllers, 0);
    assert.match(notChecked[0], why);
    const [{ invocations, properties }] = JSON.parse(sarif.stdout).runs;
    assert.deepEqual([invocations[0].executionSuccessful, properties], [false, { checked, notChecked }]);
    assert.match(invocations[0].toolExecutionNotifications[0].message.text, why);
  });

  it('names a file with a syntax error beside what it did check', async () => {
    const broken = reconciler('"a=b"', 'Other').replace('public class', 'public class class');
    const cwd = writeTree(operatorTree('"a=b"', { [`${JAVA}/Other.java`]: broken }));
    const { code, stdout } = await cacheglass(['check'], { cwd });
    assert.equal(code, 0);
    assert.match(
      stdout,
      /^No findings in 1 controller.*\. Not checked:\n {2}Other.java has a syntax error at line \d+/,
    );
  });

  it('reads the whole project for one file, and reports on that file alone', async () => {
    const cwd = writeTree({ ...faulty, [`${JAVA}/Other.java`]: reconciler('"a;b"', 'Other') });
    const { json } = await cacheglassJson(['check', `${JAVA}/Labels.java`, `./${JAVA}/Labels.java`], { cwd });
    assert.deepEqual(json.findings.map(place), [FAULT]);
  });

  it('gives the same place with CRLF, a byte order mark and an odd path, and names what it skips', async () => {
    const saved = Object.entries(faulty).map(([name, text]) => [
      name,
      `\uFEFF${text.replaceAll('\n', '\r\n')}`,
    ]);
    const more = {
      [`${JAVA}/Huge.java`]: ' '.repeat(5 << 20),
      'target/Copy.java': reconciler('"a;b"', 'Copy'),
    };
    const cwd = writeTree({ ...Object.fromEntries(saved), ...more }, path.join(writeTree({}), 'my é #1'));
    const { json } = await cacheglassJson(['check'], { cwd });
    assert.deepEqual(json.findings.map(place), [FAULT]);
    assert.deepEqual(json.skipped, [{ file: `${JAVA}/Huge.java`, reason: 'It is larger than 4 MB.' }]);
    assert.deepEqual(json.notChecked, ['Huge.java was skipped. It is larger than 4 MB.', NO_ROLE]);
  });

  it('writes SARIF with rules, related places and fixes', async () => {
    const cwd = writeTree({});
    writeTree({ ...faulty, ...project(plugin('shade')) }, path.join(cwd, 'my app'));
    const { code, stdout } = await cacheglass(['check', '--format', 'sarif'], { cwd });
    const { version, runs } = JSON.parse(stdout);
    const [jar, selector] = runs[0].results;
    assert.deepEqual([code, version, jar.level, selector.level], [1, '2.1.0', 'warning', 'error']);
    assert.deepEqual(selector.locations[0].physicalLocation, {
      artifactLocation: { uri: `my%20app/${JAVA}/Labels.java`, uriBaseId: 'SRCROOT' },
      region: { startLine: 4, startColumn: 38, endLine: 4, endColumn: 39 },
    });
    assert.equal(selector.relatedLocations[0].physicalLocation.region.startLine, 8);
    assert.match(runs[0].tool.driver.rules[selector.ruleIndex].help.markdown, /^# invalid-selector/);
    assert.match(
      jar.fixes[0].artifactChanges[0].replacements[0].insertedContent.text,
      /ServicesResourceTransformer/,
    );
  });

  it('exits with 2 for a path or a config that is wrong', async () => {
    const cwd = writeTree({ 'cacheglass.json': '{\n"rules": {"nope": "off"}}' });
    const [absent, config] = await Promise.all([
      cacheglass(['check', 'absent'], { cwd }),
      cacheglass(['check'], { cwd }),
    ]);
    assert.deepEqual([absent.code, absent.stdout, config.code, config.stdout], [2, '', 2, '']);
    assert.match(absent.stderr, /no file or folder "absent"/);
    assert.match(config.stderr, /cacheglass.json:2:11: There is no rule "nope"/);
  });
});
