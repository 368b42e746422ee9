import fc from 'fast-check';
import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { withAgent } from '../../../src/launch/java';
import { flagOf, launchOf, splitOptions } from '../../../src/live/jvm/launch';
import { splitCommand } from '../../../src/live/jvm/macos';
import { obstacleTo } from '../../../src/live/jvm/obstacles';
import { looksLikeOperator, nameOf } from '../../../src/live/jvm/recognise';
import { readProcesses } from '../../../src/live/jvm/windows';
import { temporaryFolder } from '../../../dev/processes';

const cwd = temporaryFolder('launch');
const core = path.join(cwd, 'lib', 'operator-framework-core-5.5.0.jar');
const jvmLibrary = path.join(cwd, 'lib', 'server', 'libjvm.so');
const java = (args, more = {}) => ({
  pid: 7,
  cwd,
  jvmLibrary,
  args: ['java', ...args],
  openFiles: [],
  environment: {},
  ...more,
});
const recognised = async (facts) => looksLikeOperator(facts, await launchOf(facts));

describe("a JVM's command line", () => {
  before(() => {
    mkdirSync(path.dirname(core));
    writeFileSync(core, '');
  });

  it("is divided into options, class path, main class and the program's own arguments", async () => {
    const args = ['--add-opens', 'a/b=c', '--class-path=x.jar', 'a.Main', '-XX:+DisableAttachMechanism'];
    assert.deepEqual(await launchOf(java(args, { environment: { JAVA_TOOL_OPTIONS: '-Dx="a b"' } })), {
      options: ['-Dx=a b', '--add-opens=a/b=c'],
      classpath: [path.join(cwd, 'x.jar')],
      main: 'a.Main',
      programArgs: ['-XX:+DisableAttachMechanism'],
    });
  });

  it('lets the last of two flags win', async () => {
    const launch = await launchOf(
      java(['-XX:-Flag', 'Main'], { environment: { JAVA_TOOL_OPTIONS: '-XX:+Flag' } }),
    );
    assert.deepEqual([flagOf(launch, 'Flag'), flagOf(launch, 'Other')], [false, undefined]);
  });

  it('goes on in argument files, even one that names itself or is gone', async () => {
    writeFileSync(
      path.join(cwd, 'args'),
      `# Written by an editor\r\n-cp "my classes${path.delimiter}${core}"\r\n`,
    );
    writeFileSync(path.join(cwd, 'loop'), '@loop');
    assert.deepEqual((await launchOf(java(['@gone', '@args', 'Main']))).classpath, [
      path.join(cwd, 'my classes'),
      core,
    ]);
    assert.deepEqual((await launchOf(java(['@loop', 'Main']))).classpath, []);
  });

  it('shows an operator by a class path entry, a wildcard, a folder of libraries or an open file', async () => {
    for (const args of [
      ['-cp', core, 'Main'],
      ['-cp', 'lib/*', 'Main'],
      ['-jar', 'thin.jar'],
    ])
      assert.ok(await recognised(java(args)), args.join(' '));
    assert.ok(await recognised(java(['Main'], { openFiles: [core] })));
    assert.ok(!(await recognised(java(['-cp', 'other.jar', 'Main', core]))));
  });

  it('tells an operator from the tools that build it', async () => {
    const maven = 'org.codehaus.plexus.classworlds.launcher.Launcher';
    const holding = (...args) => recognised(java(args, { openFiles: [core] }));
    assert.ok(!(await holding('-jar', 'plugins/org.eclipse.equinox.launcher_1.6.jar')));
    assert.ok(!(await holding('org.gradle.launcher.daemon.bootstrap.GradleDaemon')));
    assert.ok(!(await holding(maven, 'quarkus:dev')));
    assert.ok(await holding(maven, 'compile', 'exec:java'));
  });

  it('gives the operator a name', async () => {
    const name = async (...args) => nameOf(java(args), await launchOf(java(args)));
    assert.equal(await name('shop.ShopOperator'), 'ShopOperator');
    assert.equal(await name('-jar', 'target/shop-1.0.jar'), 'shop-1.0');
    assert.equal(await name('-jar', 'target/quarkus-app/quarkus-run.jar'), path.basename(cwd));
  });

  it('is put together again from what ps prints on macOS', () => {
    assert.deepEqual(splitCommand('/usr/bin/java -Xmx1g -jar /Users/a/My Work/shop.jar run'), [
      '/usr/bin/java',
      '-Xmx1g',
      '-jar',
      '/Users/a/My Work/shop.jar',
      'run',
    ]);
    assert.deepEqual(splitCommand('java -jar target/shop.jar'), ['java', '-jar', 'target/shop.jar']);
    assert.deepEqual(splitCommand('java -cp target/classes:lib/* Main'), [
      'java',
      '-cp',
      'target/classes:lib/*',
      'Main',
    ]);
  });

  it('keeps the jar apart from its arguments on macOS, and a property from the name', async () => {
    const main = async (command: string, published?: string) =>
      (await launchOf(java([], { args: splitCommand(command, published) }))).main;
    assert.equal(await main('java -jar target/op.jar config/dev.yaml'), 'target/op.jar');
    assert.equal(
      await main('/My Tools/bin/java -Dpass=open Sesame -jar /My Own Work/op.jar a/b'),
      '/My Own Work/op.jar',
    );
    assert.equal(await main('java -cp /My Work/lib -Dpass=open Sesame now shop.Main a'), 'shop.Main');
    assert.equal(await main('java -Dpass=open Sesame Main a'), '');
    assert.equal(await main('java -Dpass=open a.Sesame Main -jar b', 'Main -jar b'), 'Main');
  });

  it('is read from a fake answer of PowerShell', () => {
    const command = '"C:\\Program Files\\jdk\\bin\\java.exe" -Dx="a b" -jar "C:\\My Work\\shop.jar"';
    const [own, foreign] = readProcesses(
      JSON.stringify([
        { pid: 4, command },
        { pid: 5, command: null, jvmLibrary: null },
      ]),
    );
    assert.deepEqual(own.args, [
      'C:\\Program Files\\jdk\\bin\\java.exe',
      '-Dx=a b',
      '-jar',
      'C:\\My Work\\shop.jar',
    ]);
    assert.deepEqual([own.apart, foreign.apart], [undefined, 'user']);
  });
});

describe('an obstacle to loading the agent', () => {
  const obstacle = async (more) => (await obstacleTo(java(['Main'], more), 'agent.jar'))?.message;

  it('is named', async () => {
    assert.equal(await obstacle({}), undefined);
    assert.match(await obstacle({ apart: 'user' }), /belongs to another user/);
    assert.match(await obstacle({ apart: 'container' }), /runs in a container/);
    assert.match(await obstacle({ quitIsFatal: true }), /does not handle the signal/);
  });

  it('is found in Java 8, whose library lies deeper', async () => {
    const home = temporaryFolder('java8');
    writeFileSync(path.join(home, 'release'), 'JAVA_VERSION="1.8.0_452"\n');
    assert.match(
      await obstacle({ jvmLibrary: path.join(home, 'jre/lib/amd64/server/libjvm.so') }),
      /runs Java 8/,
    );
  });
});

describe('the agent option', () => {
  it('stays one option, whatever the path, and keeps the others', () => {
    const folder = fc.string({ unit: fc.constantFrom(..."ab \\/$é'") });
    fc.assert(
      fc.property(folder, (name) => {
        const jar = `/${name}/cacheglass-agent.jar`;
        const options = withAgent('-Xmx1g', jar);
        assert.deepEqual(splitOptions(options), ['-Xmx1g', `-javaagent:${jar}`]);
        assert.equal(withAgent(options, jar), options);
      }),
      { seed: 5 },
    );
    assert.deepEqual(withAgent(['-ea'], '/a b/x.jar'), ['-ea', '-javaagent:/a b/x.jar']);
    assert.throws(() => withAgent('', '/a=b/x.jar'), /has a "="/);
  });
});
