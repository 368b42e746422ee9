import { readFile } from 'node:fs/promises';
import * as path from 'node:path';
import { AttachError } from '../errors';
import { flagOf, launchOf } from './launch';
import type { ProcessFacts } from './process-facts';
import { isNativeImage } from './recognise';

const OLDEST_JAVA = 11;
const NEEDED_MODULES = ['java.instrument'];

export interface Runtime {
  home: string;
  /** From its `release` file, where it has one. */
  major?: number;
  modules?: string[];
}

export async function runtimeOf(jvmLibrary: string): Promise<Runtime> {
  // The library is in lib/server, bin\server on Windows, or jre/lib/<processor>/server in Java 8.
  const home = jvmLibrary.replace(/([\\/]jre)?[\\/](lib|bin)([\\/](?!(lib|bin)\b)[\w.]+){2,3}$/, '');
  const release = await readFile(path.join(home, 'release'), 'utf8').catch(() => '');
  const value = (name: string) => new RegExp(`^${name}="(.*)"`, 'm').exec(release)?.[1];
  const version = /^(?:1\.)?(\d+)/.exec(value('JAVA_VERSION') ?? '')?.[1];
  return { home, major: version ? Number(version) : undefined, modules: value('MODULES')?.split(' ') };
}

/**
 * Why this process cannot take the agent, if it cannot. A JVM is asked with SIGQUIT, which ends most other programs,
 * so nothing may be sent to a process before this has found no obstacle.
 */
export async function obstacleTo(facts: ProcessFacts, agentJar: string): Promise<AttachError | undefined> {
  const refuse = (problem: string, advice: string) =>
    new AttachError('load the agent', `process ${facts.pid} ${problem}`, advice);
  const atStart = `start it with -javaagent:${agentJar}`;
  if (facts.apart === 'user') return refuse('belongs to another user.', 'Run Cacheglass as that user.');
  if (facts.apart === 'container') {
    return refuse(
      'runs in a container, where its port would be out of reach.',
      'Run Cacheglass in that container, or attach to it as a pod.',
    );
  }
  if (!facts.jvmLibrary) {
    return (await isNativeImage(facts))
      ? refuse('is a native image, which cannot take an agent.', 'Run the JVM build of the operator.')
      : refuse(
          `(${path.basename(facts.args[0] ?? '')}) is not a JVM and has announced no probe.`,
          'Check the pid with "cacheglass ps". Start a Go operator with "cacheglass run".',
        );
  }
  const { home, major = OLDEST_JAVA, modules = NEEDED_MODULES } = await runtimeOf(facts.jvmLibrary);
  if (major < OLDEST_JAVA)
    return refuse(`runs Java ${major}.`, `The agent needs Java ${OLDEST_JAVA} or later.`);
  const missing = NEEDED_MODULES.filter((module) => !modules.includes(module));
  if (missing.length > 0) {
    return refuse(
      `runs on ${home}, which lacks the module ${missing.join(' and ')}.`,
      `Run it on a full JDK, or add ${missing.join(',')} to jlink's --add-modules.`,
    );
  }
  const launch = await launchOf(facts);
  if (flagOf(launch, 'DisableAttachMechanism'))
    return refuse('was started with -XX:+DisableAttachMechanism.', `Remove that option, or ${atStart}.`);
  if (flagOf(launch, 'EnableDynamicAgentLoading') === false)
    return refuse('was started with -XX:-EnableDynamicAgentLoading.', `Remove that option, or ${atStart}.`);
  if (facts.suspended) return refuse('is suspended.', 'Resume it, and try again.');
  if (facts.quitIsFatal) {
    return refuse(
      'does not handle the signal that asks a JVM to take an agent.',
      `If it has only just started, try again. Otherwise ${atStart}.`,
    );
  }
  return undefined;
}
