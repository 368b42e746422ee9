// Operator CPU per reconcile with no probe, a probe, and a probe with a client. Linux only: it reads /proc.
// All run at once on the same load. A second operator without a probe shows how much is noise.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { attach, localTarget } from '../../src/live';
import { Cluster } from '../bed/cluster';
import { announcementOf } from '../bed/java';
import { rack, reconciled, startLibrary } from '../bed/library';
import type { Child } from '../bed/processes';
import { FULL_COMPILER } from './big-library';
import { benchmark, forEachOf, judge, median, spread } from './measure';

const RACKS = 250;
const WARM_UP_ROUNDS = 12;
const ROUNDS = 12;
const ROLES = ['no probe', 'no probe again', 'probe', 'probe and client'] as const;

/** Nanoseconds on a CPU, by thread. The compiler's threads are left out: their work ends once the JVM is warm. */
function cpuByThread({ pid }: Child): Map<string, number> {
  const times = new Map<string, number>();
  for (const thread of readdirSync(`/proc/${pid}/task`)) {
    try {
      const read = (name: string) => readFileSync(`/proc/${pid}/task/${thread}/${name}`, 'utf8');
      if (!read('comm').includes('Compiler')) times.set(thread, parseInt(read('schedstat')));
    } catch {
      // The thread ended just now.
    }
  }
  return times;
}

async function compare(
  language: string,
  cluster: Cluster,
  start: (namespace: string, probe: boolean) => Promise<Child>,
) {
  const { api } = cluster;
  const subjects: { namespace: string; operator: Child; costs: number[] }[] = [];
  for (const role of ROLES) {
    const namespace = await api.namespace();
    subjects.push({ namespace, operator: await start(namespace, role.startsWith('probe')), costs: [] });
  }
  const session = await attach(localTarget(await announcementOf(subjects[3]!.operator)));
  for (let round = 0; round < WARM_UP_ROUNDS + ROUNDS; round++) {
    const before = subjects.map(({ operator }) => cpuByThread(operator));
    const rackAt = (index: number) =>
      rack(
        subjects[(index + round) % ROLES.length]!.namespace,
        `rack-${Math.floor(index / ROLES.length)}`,
        `round ${round}`,
      );
    await forEachOf(0, RACKS * ROLES.length, (index) => api.apply(rackAt(index)), 4);
    await forEachOf(0, RACKS * ROLES.length, (index) => reconciled(api, rackAt(index), 0), 4);
    subjects.forEach(({ operator, costs }, index) => {
      const used = [...cpuByThread(operator)].reduce(
        (sum, [thread, time]) => sum + time - (before[index]!.get(thread) ?? 0),
        0,
      );
      if (round >= WARM_UP_ROUNDS) costs.push(used / RACKS / 1000);
    });
  }
  assert.equal(session.status.kind, 'live');
  session.close();
  await Promise.all(subjects.map(({ operator }) => operator.stop()));

  const base = subjects[0]!.costs.map((cost, round) => (cost + subjects[1]!.costs[round]!) / 2);
  const extras = subjects.map(({ costs }) => costs.map((cost, round) => 100 * (cost / base[round]! - 1)));
  ROLES.forEach((role, index) =>
    console.log(
      `${language}, ${role}: ${spread(subjects[index]!.costs, 'µs')}, ${spread(extras[index]!, '%')}`,
    ),
  );
  judge(`${language}: % more with no client`, median(extras[2]!), { atMost: 1 });
  judge(`${language}: % more with one streaming`, median(extras[3]!), { atMost: 3 });
}

benchmark(async () => {
  const cluster = await Cluster.start();
  await compare('Java', cluster, (namespace, probe) =>
    startLibrary(cluster, [namespace], { agent: probe && '', jvmArgs: FULL_COMPILER }),
  );
});
