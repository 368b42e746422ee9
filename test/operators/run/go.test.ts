import assert from 'node:assert/strict';
import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { controlPlanePrograms } from '../../../dev/control-plane-programs';
import { eventually } from '../../../dev/eventually';
import { go } from '../../../dev/go';
import { temporaryFolder } from '../../../dev/processes';
import { cacheDir, findProgram, fingerprint, installFromCondaForge } from '../../../dev/tools';
import { probeChanges } from '../../../src/editor/go/plan';
import { cacheglass } from '../../bed/cli';
import { GO_BUILD_TIMEOUT, goFixture } from '../../bed/go';
import { writeTree } from '../../bed/projects';
import { assertProbed, goPath, Run, untouchedProject } from '../../bed/run';

const goRun = (argument: string) => ['go', 'run', './cmd', argument];

async function underRun(cwd: string, ...command: string[]) {
  return cacheglass(['run', '--', ...command], { cwd, env: await goPath() });
}

async function delve(): Promise<string> {
  const found = findProgram('dlv');
  if (found) return found;
  const prefix = await installFromCondaForge('delve', ['--no-deps', 'delve']);
  assert.ok(prefix, 'Put dlv or micromamba on PATH.');
  return path.join(prefix, 'bin', 'dlv');
}

async function addProbe(project: string): Promise<void> {
  const sources = [path.join(project, 'cmd', 'main.go')];
  const read = async (file: string) => readFileSync(file, 'utf8');
  const { copy, edits } = await probeChanges(project, { sources, dockerfiles: [], read });
  for (const { file, after } of [...copy, ...edits]) {
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, after);
  }
}

describe('a Go project under `cacheglass run`', function () {
  this.timeout(GO_BUILD_TIMEOUT);

  it('gets what it always got from the other commands of Go', async () => {
    const project = untouchedProject();
    const before = fingerprint([project]);
    for (const args of [
      ['list', '-m', 'all'],
      ['mod', 'tidy'],
      ['fmt', './...'],
      ['env', 'GOFLAGS'],
    ]) {
      const stdout = await go(project, args);
      assert.equal((await underRun(project, 'go', ...args)).stdout, stdout);
    }
    assert.equal(fingerprint([project]), before);
  });

  it('is built with the same versions, and with an overlay of its own', async () => {
    const [project, out] = [untouchedProject(), temporaryFolder()];
    const [plain, probed] = [path.join(out, 'plain'), path.join(out, 'probed')];
    writeFileSync(path.join(out, 'own.go'), 'package main\n\nfunc init() { panic("overlaid") }\n');
    writeFileSync(
      path.join(out, 'own.json'),
      JSON.stringify({ Replace: { 'cmd/own.go': path.join(out, 'own.go') } }),
    );
    await go(project, ['build', '-ldflags=-s -w', '-o', plain, './cmd']);
    const flags = ['-ldflags=-s -w', '-overlay', path.join(out, 'own.json'), '-o', probed];
    const built = await underRun(out, 'go', 'build', '-C', project, ...flags, './cmd');
    assert.deepEqual(built, { code: 0, stdout: '', stderr: '' });
    const versions = async (program: string) =>
      (await go(out, ['version', '-m', program])).match(/(?<=\tdep\t)\S+\t\S+/g)!;
    assert.deepEqual(
      (await versions(probed)).sort(),
      [
        ...(await versions(plain)),
        'cacheglass.internal/ctrlprobe\tv0.0.0',
        'cacheglass.internal/probe\tv0.0.0',
      ].sort(),
    );
    assert.match((await underRun(out, probed)).stderr, /panic: overlaid/);
  });

  it('is probed in a workspace', async () => {
    const project = untouchedProject();
    const root = path.dirname(project);
    await go(root, ['work', 'init', './stamps'], { GOWORK: '' });
    await go(project, ['list', '-deps', './cmd'], { GOWORK: '' });
    const before = fingerprint([root]);
    await assertProbed(goRun, project);
    assert.equal(fingerprint([root]), before);
  });

  it('is probed in its envtest suite, whose coverage stays its own', async () => {
    const project = untouchedProject();
    const { etcd, apiserver } = await controlPlanePrograms();
    const WAIT_FOR_FILE = path.join(temporaryFolder(), 'seen');
    const env = {
      ...(await goPath()),
      TEST_ASSET_ETCD: etcd,
      TEST_ASSET_KUBE_APISERVER: apiserver,
      WAIT_FOR_FILE,
    };
    const run = new Run(['make', 'test'], { cwd: project, env });
    try {
      const { client } = await run.operator();
      await eventually(async () =>
        assert.match(JSON.stringify(await client.read('history', {})), /default\/letter/),
      );
      writeFileSync(WAIT_FOR_FILE, '');
      assert.deepEqual(await run.exited, [0, null], run.output);
      const covered = readFileSync(path.join(project, 'cover.out'), 'utf8').match(/[^/]+\.go/g);
      assert.deepEqual([...new Set(covered)].sort(), ['copier.go', 'main.go', 'stamper.go']);
    } finally {
      await run.stop();
    }
  });

  it('has one probe in each manager after Add Probe, and is still a module like any other', async () => {
    const project = untouchedProject();
    const main = path.join(project, 'cmd', 'main.go');
    const goMod = readFileSync(path.join(project, 'go.mod'), 'utf8');
    await addProbe(project);
    assert.equal(await go(project, ['fmt', './...']), '');
    assert.equal(readFileSync(path.join(project, 'go.mod'), 'utf8'), goMod);
    // One manager goes back to the plain constructor.
    writeFileSync(main, readFileSync(main, 'utf8').replace('ctrlprobe.NewManager', 'ctrl.NewManager'));
    await assertProbed(goRun, project);
  });

  it('keeps the probe that it requires as a module', async () => {
    const program = path.join(temporaryFolder(), 'operator');
    const built = await underRun(goFixture('operator'), 'go', 'build', '-ldflags=-s -w', '-o', program, '.');
    assert.deepEqual(built, { code: 0, stdout: '', stderr: '' });
    assert.match(await go('.', ['version', '-m', program]), /ctrlprobe\tv0\.1\.0\n\t=>\t\.\.\//);
  });

  it('is probed on controller-runtime 0.19, with a patch in vendor/, under Delve', async () => {
    // Go's cache knows vendored packages by their path.
    const project = path.join(cacheDir, 'vendored-operator');
    rmSync(project, { recursive: true, force: true });
    untouchedProject(project);
    for (const file of ['go.sum', 'internal/controller/suite_test.go']) rmSync(path.join(project, file));
    writeFileSync(
      path.join(project, 'go.mod'),
      'module stamps.example/stamps\n\ngo 1.23.0\n\nrequire sigs.k8s.io/controller-runtime v0.19.7\n',
    );
    await go(project, ['mod', 'tidy']);
    await go(project, ['mod', 'vendor']);
    appendFileSync(
      path.join(project, 'vendor/sigs.k8s.io/controller-runtime/pkg/manager/manager.go'),
      '\nfunc init() { println("patched in vendor") }\n',
    );
    const before = fingerprint([project]);
    const [dlv, out] = [await delve(), temporaryFolder()];
    const debug = [
      'debug',
      './cmd',
      '--headless',
      `--listen=unix:${out}/socket`,
      '--accept-multiclient',
      '--continue',
    ];
    const { state, output } = await assertProbed(
      (argument) => [dlv, ...debug, `--output=${out}/program`, '--', argument],
      project,
      { XDG_CONFIG_HOME: out },
      // Delve answers Ctrl-C by killing the program.
      { isKilled: true },
    );
    assert.equal(state.framework?.version, '0.19.7');
    assert.match(output, /patched in vendor/);
    assert.equal(fingerprint([project]), before);
  });

  for (const [version, reason] of [
    ['v0.18.7', /needs controller-runtime 0\.19 or later, and this is v0\.18\.7/],
    ['v0.99.0', /does not compile with this project's controller-runtime v0\.99\.0/],
  ] as const) {
    it(`runs as usual on a fake controller-runtime ${version}, and is told why it has no probe`, async () => {
      const runtime = 'sigs.k8s.io/controller-runtime';
      const project = writeTree({
        'go.mod': `module a.test/op\n\ngo 1.23\n\nrequire ${runtime} ${version}\n\nreplace ${runtime} => ./fake\n`,
        'main.go': `package main\n\nimport _ "${runtime}/pkg/manager"\n\nfunc main() { print("ran") }\n`,
        'fake/go.mod': `module ${runtime}\n\ngo 1.23\n`,
        'fake/pkg/manager/manager.go':
          'package manager\n\n/*\nfunc New(config *rest.Config, options Options) (Manager, error)\n*/\n',
      });
      const { code, stderr } = await underRun(project, 'go', 'run', '.');
      assert.match(stderr, /^cacheglass: building without the probe: [^]*\nran$/);
      assert.match(stderr, reason);
      assert.deepEqual([code, readdirSync(project).sort()], [0, ['fake', 'go.mod', 'main.go']]);
    });
  }
});
