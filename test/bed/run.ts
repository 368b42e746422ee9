// Commands under `cacheglass run`, and the Go project that has never heard of Cacheglass.
import assert from 'node:assert/strict';
import { cpSync, readdirSync } from 'node:fs';
import * as path from 'node:path';
import { sharedCluster } from '../../dev/cluster';
import { eventually } from '../../dev/eventually';
import { goProgram } from '../../dev/go';
import { Child, temporaryFolder } from '../../dev/processes';
import { announcements, openRecording, ProbeClient } from '../../src/live';
import { isUnder } from '../../src/launch';
import { packageFile } from '../../src/package-files';
import { GO_BUILD_TIMEOUT, goFixture } from './go';

/** With Go on PATH, also where it was fetched for the tests. */
export async function goPath(): Promise<{ PATH: string }> {
  return { PATH: `${path.dirname(await goProgram())}${path.delimiter}${process.env.PATH}` };
}

export class Run extends Child {
  private readonly tag: string;

  constructor(
    command: string[],
    { cwd, env, flags = [] }: { cwd?: string; env?: NodeJS.ProcessEnv; flags?: string[] } = {},
  ) {
    const tag = crypto.randomUUID();
    super(process.execPath, [packageFile('dist', 'cli.js'), 'run', ...flags, '--', ...command], {
      cwd,
      env: { ...env, CACHEGLASS_TAG: tag },
    });
    this.tag = tag;
  }

  /** The one operator that it has started. */
  async operator(): Promise<{ pid: number; client: ProbeClient }> {
    const ours = async () => (await announcements()).filter(({ tag }) => isUnder(tag, this.tag));
    await eventually(async () => assert.ok(!this.alive || (await ours()).length > 0), GO_BUILD_TIMEOUT);
    const found = await ours();
    assert.equal(found.length, 1, this.output);
    return { pid: found[0].pid, client: new ProbeClient(found[0]) };
  }
}

/** A run under the flight recorder. */
export class RecordedRun extends Run {
  readonly folder: string;

  constructor(command: string[], { flags = [], ...options }: ConstructorParameters<typeof Run>[1] = {}) {
    const folder = path.join(temporaryFolder('flights'), 'not there yet');
    super(command, { ...options, flags: ['--record', folder, ...flags] });
    this.folder = folder;
  }

  /** The one that it has left. */
  get recording(): string {
    const names = readdirSync(this.folder);
    assert.equal(names.length, 1, `${names}\n${this.output.slice(-5000)}`);
    return path.join(this.folder, names[0]);
  }

  /** What Cacheglass said after the command had ended. */
  get summary(): string {
    return this.output.slice(this.output.search(/^cacheglass: /m));
  }
}

export function untouchedProject(folder = path.join(temporaryFolder('run'), 'stamps')): string {
  cpSync(goFixture('untouched'), folder, { recursive: true });
  return folder;
}

/** Runs that project's operator, sees both of its managers at work, stops it as Ctrl-C does, and finds both in its recording. */
export async function assertProbed(
  command: (argument: string) => string[],
  cwd: string,
  env: NodeJS.ProcessEnv = {},
  { isKilled = false } = {},
) {
  const { api, kubeconfig } = await sharedCluster();
  const namespace = await api.namespace('run');
  await api.apply({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { namespace, name: 'letter' } });
  const run = new RecordedRun(command(`-namespace=${namespace}`), {
    cwd,
    env: { ...(await goPath()), KUBECONFIG: kubeconfig, ...env },
  });
  try {
    const { pid, client } = await run.operator();
    const state = await eventually(async () => {
      const state = await client.read('state', {});
      assert.deepEqual(state.controllers.map(({ name }) => name).sort(), ['first', 'second']);
      assert.deepEqual(
        state.sources.map(({ size, informers }) => [size, informers.map((each) => each.namespace)]),
        [1, 1].map((size) => [size, [namespace]]),
      );
      assert.match(JSON.stringify(await client.read('history', {})), /"verb":"patch"/);
      return state;
    });
    run.signal('SIGINT');
    await run.exited;
    assert.throws(() => process.kill(pid, 0));
    const recording = await openRecording(run.recording);
    const running = recording.state.controllers.filter((controller) => controller.running);
    if (isKilled) assert.match(recording.cutOff!, /was killed/);
    else
      assert.deepEqual([running.length, recording.state.sources.length, recording.cutOff], [2, 2, undefined]);
    return { state, output: run.output };
  } finally {
    await run.stop();
  }
}
