import { existsSync } from 'node:fs';
import * as path from 'node:path';
import { agentJar } from '../../package-files';
import type { Announcement } from '../../protocol/routes';
import { discover, discoveryFolder } from '../discovery';
import { AttachError } from '../errors';
import type { Target } from '../session';
import { localTarget } from '../targets';
import { obstacleTo, runtimeOf } from './obstacles';
import { localProcesses } from './processes';
import { run } from './run';

const LOAD_TIMEOUT_MS = 90_000;

/** The operator in this process. If it has no probe yet, the agent is loaded into it. Rejects with an `AttachError`. */
export async function pidTarget(pid: number): Promise<Target> {
  const existing = await announcementOf(pid);
  if (existing) return localTarget(existing);
  const folder = path.resolve(discoveryFolder());
  await askJvm(pid, 'attach', `discoveryDir=${folder.replaceAll(',', ',,')}`);
  const announcement = await announcementOf(pid);
  if (announcement) return localTarget(announcement);
  throw new AttachError(
    'find the operator',
    `process ${pid} has a probe, but has not announced it in ${folder}.`,
    'Check that it can write there, and that it was not started with another CACHEGLASS_DISCOVERY_DIR.',
  );
}

/** Closes the probe's port and takes its hooks out. The operator runs on. */
export async function stopProbe(pid: number): Promise<void> {
  await askJvm(pid, 'stop');
}

/** Rejects if the agent could not be loaded into this process, so that nobody is asked to confirm in vain. */
export async function checkJvm(pid: number): Promise<{ jvmLibrary: string }> {
  const facts = Number.isSafeInteger(pid) && pid > 0 ? await localProcesses.inspect(pid) : undefined;
  if (!facts)
    throw new AttachError(
      'find the operator',
      `there is no process ${pid}.`,
      'List them with "cacheglass ps".',
    );
  const obstacle = await obstacleTo(facts, agentJar);
  if (obstacle) throw obstacle;
  return { jvmLibrary: facts.jvmLibrary! };
}

async function announcementOf(pid: number): Promise<Announcement | undefined> {
  return (await discover()).find((announcement) => announcement.pid === pid);
}

async function askJvm(pid: number, verb: 'attach' | 'stop', ...options: string[]): Promise<void> {
  const { jvmLibrary } = await checkJvm(pid);
  const fail = (problem: string, advice: string) => new AttachError('load the agent', problem, advice);
  if (!existsSync(agentJar)) throw fail(`${agentJar} is missing.`, 'Install Cacheglass again.');
  // In an Operator Terminal these would put the agent into the very JVM that only delivers it.
  const env = { ...process.env, JAVA_TOOL_OPTIONS: undefined, JDK_JAVA_OPTIONS: undefined };
  // Off Linux, the agent's own check knows a JVM only by its performance counters.
  const checked = `-Dcacheglass.checkedJvm=${pid}`;
  const args = ['-XX:TieredStopAtLevel=1', checked, '-jar', agentJar, verb, String(pid), ...options];
  for (const java of await launchers(jvmLibrary)) {
    const modules = await run(java, ['--list-modules'], LOAD_TIMEOUT_MS, env);
    if (!/^jdk\.attach\b/m.test(modules.stdout)) continue;
    const { ended, stdout, stderr } = await run(java, args, LOAD_TIMEOUT_MS, env);
    if (ended === 'well') return;
    if (ended === 'late')
      throw fail(
        `process ${pid} did not answer in time.`,
        'If a debugger holds it, resume it and try again.',
      );
    // The agent words its own refusals, advice included.
    throw fail(`process ${pid} did not take it.`, (stderr || stdout).trim().slice(0, 600));
  }
  throw fail(
    `no JDK was found: process ${pid} runs on a runtime without the module jdk.attach, and so does any java in JAVA_HOME or on PATH.`,
    `Install a JDK and set JAVA_HOME, or start the operator with -javaagent:${agentJar}.`,
  );
}

/** The operator's own runtime first, since it is sure to speak the same attach protocol. */
async function launchers(jvmLibrary: string): Promise<string[]> {
  const homes = [(await runtimeOf(jvmLibrary)).home, process.env.JAVA_HOME];
  const onPath = (process.env.PATH ?? '').split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  return [...homes.flatMap((home) => (home ? [path.join(home, 'bin')] : [])), ...onPath]
    .map((folder) => path.join(folder, process.platform === 'win32' ? 'java.exe' : 'java'))
    .filter((java) => existsSync(java));
}
