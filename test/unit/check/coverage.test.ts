import assert from 'node:assert/strict';
import { cpSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import * as path from 'node:path';
import fc from 'fast-check';
import { Analysis } from '../../../src/check/analysis';
import { combineCoverage } from '../../../src/check/coverage';
import { createGoFrontend } from '../../../src/source/go';
import { createJavaFrontend } from '../../../src/source/java';
import { Workspace } from '../../../src/source/workspace';
import { goProject } from '../../bed/go-projects';
import { JAVA, NO_ROLE, operatorTree, writeTree } from '../../bed/projects';

const CASES = path.resolve('test/fixtures/cases');
const RECONCILER = 'src/main/java/example/beacon/BeaconReconciler.java';

/** A copy outside this repository, with some files added or changed. */
function copyOf(name: string, changes: Record<string, string | ((text: string) => string)> = {}) {
  const root = writeTree({});
  cpSync(path.join(CASES, name), root, { recursive: true });
  for (const [file, change] of Object.entries(changes)) {
    const text = typeof change === 'string' ? change : change(readFileSync(path.join(root, file), 'utf8'));
    writeTree({ [file]: text }, root);
  }
  return root;
}

const ROLE = `kind: ClusterRole
metadata: { name: beacon }
rules: [{ apiGroups: ['*'], resources: [beacons], verbs: ['*'] }]
`;

const sound = (changes = {}) =>
  copyOf('unread/java-merge-markers', {
    'role.yaml': ROLE,
    [RECONCILER]: (text) => text.replace(/<{7}[^]*={7}\n|>{7}.*\n/g, ''),
    ...changes,
  });

async function coverageOf(root: string, ...targets: string[]) {
  const analysis = new Analysis(targets.length > 0 ? targets.map((each) => path.join(root, each)) : [root]);
  const coverage = await analysis.coverage();
  analysis.dispose();
  return { ...coverage, messages: coverage.notChecked.map(({ message }) => message) };
}

describe('what a check of the source covers', () => {
  const unread = {
    'go-missing-brace': /^main\.go has a syntax error at line \d+\.$/,
    'go-without-go-mod': /^main\.go builds a controller, but no go\.mod names its module/,
    'java-josdk-2':
      /^BeaconReconciler uses JOSDK 2\.1\.4, and apart from permissions only 3 and later are checked\.$/,
    'java-merge-markers': /^BeaconReconciler\.java has merge conflict markers at line 15\.$/,
    kotlin: /^BeaconReconciler\.kt uses JOSDK from Kotlin/,
  };
  it('counts nothing as checked on an old JOSDK, although its permissions are', async () => {
    const { nothingChecked, messages } = await coverageOf(
      copyOf('unread/java-josdk-2', { 'role.yaml': ROLE }),
    );
    assert.deepEqual([nothingChecked, messages.length], [true, 1]);
  });

  for (const name of readdirSync(path.join(CASES, 'unread')))
    it(`counts nothing as checked in ${name}, and says why`, async () => {
      const { checked, nothingChecked, messages, notChecked } = await coverageOf(copyOf(`unread/${name}`));
      assert.deepEqual([checked.controllers, nothingChecked, messages.length], [0, true, 1]);
      assert.match(messages[0], unread[name]);
      assert.ok(notChecked[0].location);
    });

  it('counts controllers, files and build files', async () => {
    const { checked, messages, nothingChecked } = await coverageOf(sound());
    assert.deepEqual(
      [checked, messages, nothingChecked],
      [{ controllers: 1, files: 2, buildFiles: 1 }, [], false],
    );
  });

  it('says that permissions were not checked without a role, whichever part is asked for', async () => {
    const root = sound({ 'role.yaml': '' });
    for (const targets of [[], ['src'], [RECONCILER]]) {
      const { checked, messages } = await coverageOf(root, ...targets);
      assert.deepEqual([checked.controllers, messages], [1, [NO_ROLE]]);
    }
  });

  it('names the controllers of the module that has no role', async () => {
    const root = writeTree(goProject({}), path.join(writeTree({}), 'go'));
    cpSync(sound(), path.join(root, '../java'), { recursive: true });
    const { checked, messages } = await coverageOf(path.dirname(root));
    assert.equal(checked.controllers, 2);
    assert.deepEqual(messages, [NO_ROLE.replace(':', ' for op.Reconciler:')]);
  });

  for (const [slip, from, to, line] of [
    ['a body', '.getItems();', '.getItems(;', 14],
    ['the header', 'implements', 'implments', 11],
  ] as const)
    it(`names the line of a slip in ${slip}, until it is mended`, async () => {
      const root = sound();
      const file = path.join(root, RECONCILER);
      const analysis = new Analysis([root]);
      analysis.edit(file, readFileSync(file, 'utf8').replace(from, to));
      const { nothingChecked, notChecked } = await analysis.coverage();
      assert.deepEqual(
        [nothingChecked, notChecked.map(({ message }) => message)],
        [true, [`BeaconReconciler.java has a syntax error at line ${line}.`]],
      );
      analysis.edit(file, undefined);
      assert.deepEqual((await analysis.coverage()).notChecked, []);
      analysis.dispose();
    });

  it('counts a sound controller beside a broken one, unless only the broken one is asked for', async () => {
    const other = RECONCILER.replace('BeaconR', 'OtherR');
    const broken = readFileSync(path.join(CASES, 'unread/java-merge-markers', RECONCILER), 'utf8');
    const root = sound({ [other]: broken.replace('BeaconR', 'OtherR') });
    const [all, one] = [await coverageOf(root), await coverageOf(root, other)];
    assert.deepEqual([all.checked.controllers, all.nothingChecked, all.messages.length], [1, false, 1]);
    assert.deepEqual([one.checked.controllers, one.nothingChecked], [0, true]);
    assert.deepEqual((await coverageOf(root, RECONCILER)).messages, []);
    assert.deepEqual(combineCoverage([one, all]).notChecked, all.notChecked);
    assert.equal(combineCoverage([one, all]).nothingChecked, false);
  });

  it('checks a helper as a part of its controllers, and a build file on its own', async () => {
    const root = sound({ 'docs/a.md': '' });
    for (const target of ['src/main/java/example/beacon/Beacon.java', 'pom.xml'])
      assert.equal((await coverageOf(root, target)).nothingChecked, false);
    assert.deepEqual((await coverageOf(root, 'docs')).messages, [
      'No JOSDK or controller-runtime controller was found in docs.',
    ]);
  });

  it('says nothing of what the config excludes', async () => {
    const kotlin = { 'src/Old.kt': 'import io.javaoperatorsdk.operator.api.reconciler.Reconciler' };
    assert.equal((await coverageOf(sound(kotlin))).messages.length, 1);
    const root = sound({ ...kotlin, 'cacheglass.json': '{ "exclude": ["*.kt"] }' });
    assert.deepEqual((await coverageOf(root)).messages, []);
  });

  it('names a file past the limit, and a go.mod that lacks the framework', async () => {
    assert.deepEqual((await coverageOf(sound({ 'Huge.java': ' '.repeat(5 << 20) }))).messages, [
      'Huge.java was skipped. It is larger than 4 MB.',
    ]);
    const untidy = await coverageOf(
      copyOf('unread/go-without-go-mod', { 'go.mod': 'module example.test/kiln' }),
    );
    assert.match(untidy.messages.join(), /its go\.mod does not require controller-runtime/);
  });

  it('names Scala and Groovy that use the framework, and no other such file', async () => {
    const uses = 'import io.javaoperatorsdk.operator.api.reconciler.Reconciler';
    const { messages } = await coverageOf(
      sound({ 'A.scala': uses, 'B.groovy': uses, 'C.kt': 'class Reconciler' }),
    );
    assert.deepEqual(
      messages.map((message) => message.split(',')[0]),
      ['A.scala uses JOSDK from Scala', 'B.groovy uses JOSDK from Groovy'],
    );
  });

  const faulty = {
    [`${JAVA}/SampleReconciler.java`]: operatorTree('"app in web"'),
    'main.go': goProject({
      reconcile: 'check(r.List(ctx, &corev1.PodList{}, client.MatchingFields{"a": "b"}))',
    }),
  };
  for (const [name, tree] of Object.entries(faulty))
    it(`finds the fault in ${path.basename(name)} or checks nothing, whichever bracket or quote is lost`, async () => {
      const [root, text] = [writeTree(tree), String(tree[name])];
      const analysis = new Analysis([root]);
      const places = Array.from(text.matchAll(/[(){}"]/g), ({ index }) => index);
      await fc.assert(
        fc.asyncProperty(fc.constantFrom(...places), async (at) => {
          analysis.edit(path.join(root, name), text.slice(0, at) + text.slice(at + 1));
          const [{ findings }, { nothingChecked, notChecked }] = [
            await analysis.report(),
            await analysis.coverage(),
          ];
          assert.ok(
            findings.length > 0 || (nothingChecked && notChecked.some(({ cause }) => cause === 'syntax')),
          );
        }),
        { seed: 1, numRuns: 100 },
      );
      analysis.dispose();
    });

  it('names a failure of its own, in either language', async () => {
    // Of the class that an overflow of the stack has too.
    const fail = () => assert.fail(new RangeError('Planted.'));
    const java = Object.assign(new Workspace([sound()]), { buildOf: fail });
    const go = new Workspace([writeTree(goProject({}))]);
    go.text = (file) => (file.endsWith('types.go') ? fail() : go.read(file));
    for (const frontend of [await createJavaFrontend(java), await createGoFrontend(go)]) {
      const { controllers, gaps } = frontend.wiring();
      assert.deepEqual([controllers, gaps.map(({ cause }) => cause)], [[], ['crash']]);
      assert.match(
        gaps[0].message,
        /^Cacheglass failed while it evaluated (BeaconReconciler\.java|go\.mod): Planted/,
      );
      frontend.dispose();
    }
  });

  it('follows a src that is a link, and names one that leads nowhere', async () => {
    const [linked, dangling] = [0, 1].map(() => writeTree({ 'pom.xml': '<project/>' }));
    symlinkSync(path.join(sound(), 'src'), path.join(linked, 'src'));
    symlinkSync(path.join(dangling, 'absent'), path.join(dangling, 'src'));
    assert.equal((await coverageOf(linked)).checked.controllers, 1);
    const { nothingChecked, messages } = await coverageOf(dangling);
    assert.deepEqual(
      [nothingChecked, messages],
      [true, ['src was skipped. It is a link that leads to no file or folder.']],
    );
  });
});

describe('a faulty config in a subfolder', () => {
  it('counts only for what it governs', async () => {
    const root = sound({ 'notes/cacheglass.json': '{', 'src/cacheglass.json': '{ "rule": 1 }' });
    const analysis = new Analysis([root]);
    const folders = (problems) => problems.map(({ location }) => path.basename(path.dirname(location.file)));
    const [{ location }] = (await analysis.wiring()).controllers;
    assert.deepEqual(folders((await analysis.report()).configProblems).sort(), ['notes', 'src']);
    assert.deepEqual(folders(analysis.configProblemsOfSource()), ['src']);
    assert.deepEqual(folders(analysis.configProblemsFor([{ location }])), ['src']);
    assert.deepEqual(analysis.configProblemsFor([{}]), []);
    analysis.dispose();
  });
});
