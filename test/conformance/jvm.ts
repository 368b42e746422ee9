import assert from 'node:assert/strict';
import * as path from 'node:path';
import { run } from '../../dev/tools';
import { agentJar } from '../../src/package-files';
import { type Cluster, sharedCluster } from '../../dev/cluster';
import { eventually } from '../../dev/eventually';
import {
  announcementOf,
  classArgs,
  compileOperator,
  javaProgram,
  type OperatorOptions,
  startOperator,
} from '../../dev/java';
import type { Child } from '../../dev/processes';
import { SCRUBBING_ENV } from './scrubbing';
import { defineWidget, type Subject } from './subject';

export interface SampleOptions extends Partial<Omit<OperatorOptions, 'args'>> {
  /** Starts it without the agent, and attaches once it runs. */
  late?: boolean;
  /** The shared one unless given. */
  cluster?: Cluster;
  /** A new one unless given. */
  namespace?: string;
}

/** Runs the agent jar's own command line. */
export function agentCommand(args: string[], javaHome?: string): Promise<string> {
  return run(javaProgram('java', javaHome), ['-XX:TieredStopAtLevel=1', '-jar', agentJar, ...args]);
}

/** The bytes that survive a full collection, in a JVM that was started with `smallHeap`. */
export async function liveHeap({ pid }: Child): Promise<number> {
  const histogram = await run(javaProgram('jcmd'), [
    '-J-XX:TieredStopAtLevel=1',
    String(pid),
    'GC.class_histogram',
  ]);
  return Number(/^Total\s+\d+\s+(\d+)/m.exec(histogram)![1]);
}

/** A full collection leaves some garbage in place, unless its ratio is 0. */
export function smallHeap(mebibytes: number): string[] {
  return [`-Xmx${mebibytes}m`, '-XX:MarkSweepDeadRatio=0'];
}

/** Starts the sample operator of test/fixtures/probe on this JOSDK. */
export async function startSample(josdk: string, { late, ...options }: SampleOptions = {}): Promise<Subject> {
  if (late) return attachTo(await startUnobserved(josdk, options), options.javaHome);
  const started = await launch(josdk, options);
  return { ...started, announcement: await announcementOf(started.operator) };
}

export type Unobserved = Omit<Subject, 'announcement'>;

/** Starts it without the agent, and waits until it runs. */
export async function startUnobserved(josdk: string, options: SampleOptions = {}): Promise<Unobserved> {
  const started = await launch(josdk, { ...options, agent: false });
  await eventually(() => assert.match(started.operator.output, /The sample operator has started/), 120_000);
  return started;
}

export async function attachTo(started: Unobserved, javaHome?: string): Promise<Subject> {
  await agentCommand(['attach', String(started.operator.pid)], javaHome);
  return { ...started, announcement: await announcementOf(started.operator) };
}

async function launch(josdk: string, options: SampleOptions): Promise<Unobserved> {
  const folders = ['common', `v${josdk[0]}`].map((name) =>
    path.join(__dirname, '..', 'fixtures', 'probe', name),
  );
  const [{ api, kubeconfig }, classpath] = await Promise.all([
    options.cluster ?? sharedCluster(),
    compileOperator(folders, josdk),
  ]);
  await defineWidget(api);
  const namespace = options.namespace ?? (await api.namespace('conformance'));
  const args = classArgs(classpath, 'sample.Main', namespace);
  const env = { ...SCRUBBING_ENV, ...options.env };
  return { api, namespace, operator: startOperator({ args, kubeconfig, ...options, env }) };
}
