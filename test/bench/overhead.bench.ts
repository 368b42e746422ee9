// Operator CPU per reconcile with no probe, a probe, and a probe with a client. Linux only: it reads /proc.
// All run at once on the same load. A second operator without a probe shows how much is noise.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { attach, localTarget } from '../../src/live';
import { Cluster } from '../bed/cluster';
import { eventually } from '../bed/eventually';
import { launchGoSample } from '../bed/go';
import { announcementOf } from '../bed/java';
import { book, rack, reconciled, startLibrary } from '../bed/library';
import type { Child } from '../bed/processes';
import { FULL_COMPILER } from './big-library';
import { benchmark, forEachOf, judge, median, spread } from './measure';

const PRIMARIES = 250;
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

interface Subject {
  operator: Child;
  /** Changes one primary. */
  change(name: string, text: string): Promise<unknown>;
  /** Resolves when the operator has acted on that change. */
  settled(name: string, text: string): Promise<unknown>;
}

async function javaSubject(cluster: Cluster, probe: boolean): Promise<Subject> {
  const namespace = await cluster.api.namespace();
  return {
    operator: await startLibrary(cluster, [namespace], { agent: probe && '', jvmArgs: FULL_COMPILER }),
    change: (name, text) => cluster.api.apply(rack(namespace, name, text)),
    settled: (name) => reconciled(cluster.api, rack(namespace, name), 0),
  };
}

async function goSubject(cluster: Cluster, probe: boolean): Promise<Subject> {
  const { api, group, namespace, operator } = await launchGoSample({
    cluster,
    env: { CACHEGLASS_ENABLE: probe ? '1' : '' },
  });
  return {
    operator,
    change: (name, text) =>
      api.apply({ apiVersion: `${group}/v1`, kind: 'Widget', metadata: { namespace, name }, spec: { text } }),
    settled: (name, text) =>
      eventually(async () => assert.equal((await api.get(book(namespace, name)))?.data.text, text)),
  };
}

async function compare(language: string, start: (probe: boolean) => Promise<Subject>) {
  const subjects: (Subject & { costs: number[] })[] = [];
  for (const role of ROLES) subjects.push({ ...(await start(role.startsWith('probe'))), costs: [] });
  const session = await attach(localTarget(await announcementOf(subjects[3]!.operator)));
  for (let round = 0; round < WARM_UP_ROUNDS + ROUNDS; round++) {
    const before = subjects.map(({ operator }) => cpuByThread(operator));
    for (const step of ['change', 'settled'] as const) {
      const job = (index: number) =>
        subjects[(index + round) % ROLES.length]![step](
          `p${Math.floor(index / ROLES.length)}`,
          `round ${round}`,
        );
      await forEachOf(0, PRIMARIES * ROLES.length, job, 4);
    }
    subjects.forEach(({ operator, costs }, index) => {
      const used = [...cpuByThread(operator)].reduce(
        (sum, [thread, time]) => sum + time - (before[index]!.get(thread) ?? 0),
        0,
      );
      if (round >= WARM_UP_ROUNDS) costs.push(used / PRIMARIES / 1000);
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
  await compare('Java', (probe) => javaSubject(cluster, probe));
  await compare('Go', (probe) => goSubject(cluster, probe));
});
