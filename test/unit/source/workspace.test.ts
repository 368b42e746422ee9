import fc from 'fast-check';
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { rmSync, symlinkSync } from 'node:fs';
import * as path from 'node:path';
import { Workspace } from '../../../src/source/workspace';
import { projectRoot } from '../../../src/source/workspace/paths';
import { writeTree } from '../../bed/projects';

const empty = (...names) => Object.fromEntries(names.map((name) => [name, '']));
const listed = (workspace, root, suffix = '.java') =>
  workspace.withSuffix(suffix).map((file) => path.relative(root, file).replaceAll(path.sep, '/'));

describe('the workspace', () => {
  it('leaves out build output, but not packages of the same names', () => {
    const kept = ['g/src/build/A.java', 'm/build/A.java', 'm/src/target/A.java', 'vendor/A.java'];
    const output = [
      'm/target/A.java',
      'g/build/A.java',
      'go/vendor/A.java',
      '.idea/A.java',
      'node_modules/A.java',
    ];
    const root = writeTree(empty('m/pom.xml', 'g/build.gradle', 'go/go.mod', ...kept, ...output));
    assert.deepEqual(listed(new Workspace([root]), root), kept);
  });

  it('ignores what Git ignores, from any folder of the repository', () => {
    const root = writeTree({
      '.gitignore': '\uFEFFgen/\r\n*Old.java\r\n/Top.java\r\n',
      'a/.gitignore': '!KeptOld.java\nb/Local.java\n',
      ...empty('Top.java', 'a/Top.java', 'a/gen/A.java', 'a/AnOld.java', 'a/KeptOld.java', 'a/b/Local.java'),
      ...empty('a/Mine.java', 'a/é b/C.java', 'a/GEN/A2.java'),
    });
    const git = (...args) => execFileSync('git', args, { cwd: root, encoding: 'utf8' });
    git('init', '-q');
    writeTree({ '.git/info/exclude': 'Mine.java\n' }, root);
    const untracked = git('ls-files', '-oz', '--exclude-standard', '*.java')
      .split('\0')
      .filter(Boolean)
      .sort();
    assert.ok(untracked.includes('a/KeptOld.java'));
    assert.deepEqual(listed(new Workspace([root]), root), untracked);
    assert.deepEqual(listed(new Workspace([path.join(root, 'a')]), root), untracked);
    assert.deepEqual(listed(new Workspace([root, path.join(root, 'a', 'gen')]), root, 'A.java'), [
      'a/gen/A.java',
    ]);
  });

  it('follows links to files, and lists no folder twice', () => {
    const root = writeTree({ 'a/A.java': 'a' });
    symlinkSync(root, path.join(root, 'a', 'loop'));
    symlinkSync(path.join(root, 'a', 'A.java'), path.join(root, 'B.java'));
    symlinkSync(path.join(root, 'a'), path.join(root, '0-alias'));
    symlinkSync(path.dirname(root), path.join(root, 'up'));
    symlinkSync(path.join(root, 'absent'), path.join(root, 'C.java'));
    assert.deepEqual(listed(new Workspace([root]), root), ['B.java', 'a/A.java']);
  });

  it('follows a link to a folder elsewhere, through cycles, and when it comes later', () => {
    const [root, elsewhere] = [writeTree({ 'B.java': '' }), writeTree({ 'a/A.java': 'a' })];
    symlinkSync(root, path.join(elsewhere, 'back'));
    symlinkSync(elsewhere, path.join(elsewhere, 'a', 'loop'));
    const workspace = new Workspace([root]);
    symlinkSync(elsewhere, path.join(root, 'src'));
    workspace.refresh(path.join(root, 'src'));
    for (const each of [workspace, new Workspace([root])])
      assert.deepEqual(listed(each, root), ['B.java', 'src/a/A.java']);
    rmSync(path.join(root, 'src'));
    workspace.refresh(path.join(root, 'src'));
    assert.deepEqual(listed(workspace, root), ['B.java']);
  });

  it('honours a byte order mark, and names what it cannot read', () => {
    const root = writeTree({
      'Mark.java': '\uFEFFé\r\nb\rc',
      'Wide.java': Buffer.from('\uFEFFclass A {}', 'utf16le'),
      'Huge.java': ' '.repeat(5 << 20),
    });
    const workspace = new Workspace([root]);
    const texts = workspace.withSuffix('.java').map((file) => workspace.text(file));
    assert.deepEqual(texts, [undefined, 'é\r\nb\nc', 'class A {}']);
    assert.deepEqual([...workspace.skipped.values()], ['It is larger than 4 MB.']);
    writeTree({ 'Huge.java': '' }, root);
    workspace.refresh(path.join(root, 'Huge.java'));
    assert.deepEqual([...workspace.skipped.keys()], []);
  });

  it('prefers unsaved text, except in ignored files', () => {
    const root = writeTree({ 'A.java': 'disk', 'B.java': 'disk', '.gitignore': 'B.java' });
    const [a, b, c] = ['A', 'B', 'C'].map((name) => path.join(root, `${name}.java`));
    const workspace = new Workspace([root]);
    assert.equal(workspace.setOverlay(a, 'disk'), false);
    for (const file of [a, b, c]) workspace.setOverlay(file, 'typed');
    assert.deepEqual(
      [a, b, c].map((file) => workspace.text(file)),
      ['typed', undefined, 'typed'],
    );
    for (const file of [a, c]) assert.equal(workspace.setOverlay(file, undefined), true);
    assert.deepEqual([workspace.text(a), listed(workspace, root)], ['disk', ['A.java']]);
  });

  it('equals a fresh scan after any changes, and reports each file that came or went', () => {
    const folder = fc.constantFrom('', 'a/', 'a/b/', 'a/b/c/', 'a/target/', 'd/');
    const write = fc.oneof(
      fc.tuple(folder, fc.constantFrom('A.java', 'B.java', 'pom.xml'), fc.constant('')),
      fc.tuple(folder, fc.constant('.gitignore'), fc.constantFrom('A.java', 'b/', '!A.java')),
    );
    const remove = fc.tuple(folder, fc.constantFrom('A.java', 'b', 'a', '.gitignore', 'pom.xml'));
    const property = fc.property(
      fc.array(fc.oneof(write, write, remove), { minLength: 8, maxLength: 20 }),
      (steps) => {
        const root = writeTree({});
        const workspace = new Workspace([root]);
        for (const [prefix, name, content] of steps) {
          const before = workspace.withSuffix('.java');
          const target = path.join(root, prefix, name);
          if (content === undefined) rmSync(target, { recursive: true, force: true });
          else writeTree({ [prefix + name]: content }, root);
          const reported = workspace.refresh(target);
          const after = new Workspace([root]).withSuffix('.java');
          assert.deepEqual(workspace.withSuffix('.java'), after);
          for (const file of [...before, ...after])
            assert.ok(before.includes(file) === after.includes(file) || reported.includes(file), file);
        }
      },
    );
    fc.assert(property, { seed: 1, numRuns: 80 });
  });

  it('finds the outermost build above a file, within its repository', () => {
    const root = writeTree(
      empty(
        'pom.xml',
        'p/.git/HEAD',
        'p/pom.xml',
        'p/mods/m/pom.xml',
        'p/mods/m/src/main/java/a/A.java',
        'q/.git/HEAD',
        'q/x/src/main/java/A.java',
        'q/B.java',
      ),
    );
    assert.equal(projectRoot(path.join(root, 'p/mods/m/src/main/java/a/A.java')), path.join(root, 'p'));
    assert.equal(projectRoot(path.join(root, 'q/x/src/main/java/A.java')), path.join(root, 'q/x'));
    assert.equal(projectRoot(path.join(root, 'q/B.java')), undefined);
  });
});
