import assert from 'node:assert/strict';
import { appendFileSync, copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { findProgram, run } from '../../../dev/tools';
import { checkJvm, listOperatorJvms, pidTarget, stopProbe } from '../../../src/live/jvm';
import { eventually } from '../../../dev/eventually';
import { javaProgram } from '../../../dev/java';
import { Child, temporaryFolder } from '../../../dev/processes';

describe('a process that cannot take the agent', () => {
  const children = [];
  let idleClasses;

  async function idleJvm(options = [], { env = {}, java = javaProgram('java') } = {}) {
    const child = new Child(java, [...options, '-cp', idleClasses, 'Idle'], { env });
    children.push(child);
    await eventually(() => assert.match(child.output, /idle/));
    return child;
  }

  async function expectRefused(child, message) {
    const before = child.output;
    await assert.rejects(pidTarget(child.pid), message);
    await assert.rejects(stopProbe(child.pid), message);
    assert.ok(child.alive);
    assert.equal(child.output, before);
  }

  before(async () => {
    idleClasses = temporaryFolder('idle');
    const source = path.join(idleClasses, 'Idle.java');
    const body = 'System.out.println("idle"); Thread.currentThread().join();';
    writeFileSync(source, `class Idle { public static void main(String[] a) throws Exception { ${body} } }`);
    await run(javaProgram('javac'), [source]);
  });

  after(() => Promise.all(children.map((child) => child.stop())));

  it('is not listed', async () => {
    const { pid } = await idleJvm();
    assert.ok(!(await listOperatorJvms()).some((jvm) => jvm.pid === pid));
  });

  it('says so when it has no controller', async () => {
    await assert.rejects(
      pidTarget((await idleJvm()).pid),
      /did not take it. No Java Operator SDK controller is running/,
    );
  });

  it('is never signalled unless it is a JVM', async () => {
    const sleeper = new Child('sleep', ['600']);
    children.push(sleeper);
    await expectRefused(sleeper, /\(sleep\) is not a JVM/);
    await sleeper.stop();
    for (const pid of [sleeper.pid, 1.5]) await assert.rejects(checkJvm(pid), /there is no process/);
  });

  it("recognises a fake native image, which is another program with the name of GraalVM's section added", async () => {
    const image = path.join(temporaryFolder('image'), 'sleep');
    copyFileSync(findProgram('sleep'), image);
    appendFileSync(image, '.svm_heap\0');
    const child = new Child(image, ['600']);
    children.push(child);
    await expectRefused(child, /is a native image.*Run the JVM build/);
  });

  it('names the option that disables attaching, wherever it was given', async () => {
    const file = path.join(idleClasses, 'options');
    writeFileSync(file, '# Hardening\r\n-XX:+DisableAttachMechanism\r\n');
    await expectRefused(await idleJvm([`@${file}`]), /-XX:\+DisableAttachMechanism.*-javaagent:/);
    const env = { JAVA_TOOL_OPTIONS: '-XX:-EnableDynamicAgentLoading' };
    await expectRefused(await idleJvm([], { env }), /-XX:-EnableDynamicAgentLoading/);
  });

  it('is left alone while it is suspended', async () => {
    const child = await idleJvm();
    child.signal('SIGSTOP');
    await eventually(() => assert.rejects(checkJvm(child.pid), /is suspended/));
  });

  it('names a missing module, and says when there is no JDK', async () => {
    const runtimes = path.join(temporaryFolder('runtimes'), 'with space');
    mkdirSync(runtimes);
    const linked = async (modules) => {
      await run(javaProgram('jlink'), ['--add-modules', modules, '--output', path.join(runtimes, modules)]);
      return idleJvm([], { java: path.join(runtimes, modules, 'bin', 'java') });
    };
    await expectRefused(await linked('java.base'), /with space.* lacks the module java\.instrument/);
    const withoutTools = await linked('java.instrument');
    const { PATH, JAVA_HOME } = process.env;
    Object.assign(process.env, { PATH: '', JAVA_HOME: '' });
    try {
      await expectRefused(withoutTools, /no JDK was found.*set JAVA_HOME/);
    } finally {
      Object.assign(process.env, { PATH, JAVA_HOME: JAVA_HOME ?? '' });
    }
  });
});
