// From the command to an operator's first write, for an unchanged Go project that has been run before.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import * as path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { sharedCluster } from '../../dev/cluster';
import { Child, temporaryFolder } from '../../dev/processes';
import { packageFile } from '../../src/package-files';
import { goPath, untouchedProject } from '../bed/run';
import { benchmark, judge, median, spread } from './measure';

const ROUNDS = 5;
const TICKS_PER_SECOND = 100;

/** Of the children that have ended, and theirs. */
function childrenCpuSeconds(): number {
  const fields = readFileSync('/proc/self/stat', 'utf8').replace(/.*\) /s, '').split(' ');
  return (Number(fields[13]) + Number(fields[14])) / TICKS_PER_SECOND;
}

benchmark(async () => {
  const { api, kubeconfig } = await sharedCluster();
  const [cwd, env] = [untouchedProject(), { ...(await goPath()), KUBECONFIG: kubeconfig }];
  const cli = [process.execPath, packageFile('dist', 'cli.js'), 'run'];
  const ways = {
    plain: [],
    run: [...cli, '--'],
    'run --record': [...cli, '--record', path.join(temporaryFolder(), 'flights'), '--'],
  };

  async function start(prefix: string[]): Promise<{ wall: number; cpu: number }> {
    const namespace = await api.namespace('start');
    const letter = await api.apply({
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { namespace, name: 'letter' },
    });
    const [program, ...args] = [...prefix, 'go', 'run', './cmd', `-namespace=${namespace}`];
    const [startedAt, cpuBefore] = [performance.now(), childrenCpuSeconds()];
    const child = new Child(program, args, { cwd, env });
    while (!(await api.get(letter))?.metadata.labels) {
      assert.ok(child.alive, child.output);
      await sleep(25);
    }
    const wall = (performance.now() - startedAt) / 1000;
    await child.stop('SIGINT');
    return { wall, cpu: childrenCpuSeconds() - cpuBefore };
  }

  const samples = Object.entries(ways).map(([name, prefix]) => ({
    name,
    prefix,
    wall: [] as number[],
    cpu: [] as number[],
  }));
  // The first round compiles.
  for (let round = 0; round <= ROUNDS; round++) {
    for (const way of samples) {
      const { wall, cpu } = await start(way.prefix);
      if (round === 0) continue;
      way.wall.push(wall);
      way.cpu.push(cpu);
    }
  }
  for (const { name, wall, cpu } of samples)
    console.log(`${name}: ${spread(wall, 's')}; CPU up to its exit: ${spread(cpu, 's')}`);
  for (const { name, wall } of samples.slice(1))
    judge(`seconds that ${name} adds`, median(wall) - median(samples[0].wall), { atMost: 2 });
});
