// Operator CPU per reconcile without a probe, and with one in each of its uses. Linux only: it reads /proc.
// All run at once on the same load. A second operator without a probe shows how much is noise.
// OPERATOR=Java or OPERATOR=Go measures only that one.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { attach, localTarget } from '../../src/live';
import { Diagnoser } from '../../src/rules/engine/live';
import { Cluster } from '../../dev/cluster';
import { eventually } from '../../dev/eventually';
import { launchGoSample } from '../bed/go';
import { announcementOf } from '../../dev/java';
import { book, rack, reconciled, startLibrary } from '../bed/library';
import type { Child } from '../../dev/processes';
import { MEASURED_JVM } from './big-library';
import { benchmark, forEachOf, judge, median, spread } from './measure';

const PRIMARIES = 250;
const WARM_UP_ROUNDS = 12;
const ROUNDS = 12;
/** As often as the editor's live rules look. */
const LOOK_MS = 2000;

type History = 'always' | 'attached';
const ROLES: { name: string; history?: History; client?: 'streaming' | 'diagnosing'; atMost?: number }[] = [
  { name: 'no probe' },
  { name: 'no probe again' },
  { name: 'no client, history=attached', history: 'attached', atMost: 1 },
  { name: 'no client', history: 'always', atMost: 1 },
  { name: 'one client streaming', history: 'always', client: 'streaming', atMost: 3 },
  { name: 'one client running the live rules', history: 'always', client: 'diagnosing' },
];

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

async function javaSubject(cluster: Cluster, history?: History): Promise<Subject> {
  const namespace = await cluster.api.namespace();
  return {
    operator: await startLibrary(cluster, [namespace], {
      agent: history ? `history=${history}` : false,
      jvmArgs: MEASURED_JVM,
    }),
    change: (name, text) => cluster.api.apply(rack(namespace, name, text)),
    settled: (name) => reconciled(cluster.api, rack(namespace, name), 0),
  };
}

async function goSubject(cluster: Cluster, history?: History): Promise<Subject> {
  const { api, group, namespace, operator } = await launchGoSample({
    cluster,
    env: { CACHEGLASS_ENABLE: history ? '1' : '', CACHEGLASS_HISTORY: history },
  });
  return {
    operator,
    change: (name, text) =>
      api.apply({ apiVersion: `${group}/v1`, kind: 'Widget', metadata: { namespace, name }, spec: { text } }),
    settled: (name, text) =>
      eventually(async () => assert.equal((await api.get(book(namespace, name)))?.data.text, text)),
  };
}

/** Gives the function that detaches. */
async function startClient({ operator }: Subject, diagnosing: boolean): Promise<() => void> {
  const session = await attach(localTarget(await announcementOf(operator)));
  const diagnoser = new Diagnoser(session);
  const timer = diagnosing ? setInterval(() => void diagnoser.diagnose(), LOOK_MS) : undefined;
  return () => {
    clearInterval(timer);
    assert.equal(session.status.kind, 'live');
    session.close();
  };
}

async function compare(language: string, start: (history?: History) => Promise<Subject>) {
  if ((process.env.OPERATOR ?? language) !== language) return;
  const subjects: (Subject & { costs: number[] })[] = [];
  const clients: (() => void)[] = [];
  for (const { history, client } of ROLES) {
    const subject = await start(history);
    subjects.push({ ...subject, costs: [] });
    if (client) clients.push(await startClient(subject, client === 'diagnosing'));
  }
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
  clients.forEach((detach) => detach());
  await Promise.all(subjects.map(({ operator }) => operator.stop()));

  const base = subjects[0]!.costs.map((cost, round) => (cost + subjects[1]!.costs[round]!) / 2);
  const extras = subjects.map(({ costs }) => costs.map((cost, round) => 100 * (cost / base[round]! - 1)));
  ROLES.forEach(({ name, atMost }, index) => {
    console.log(
      `${language}, ${name}: ${spread(subjects[index]!.costs, 'µs')}, ${spread(extras[index]!, '%')}`,
    );
    if (atMost) judge(`${language}: % more with ${name}`, median(extras[index]!), { atMost });
  });
}

benchmark(async () => {
  const cluster = await Cluster.start();
  await compare('Java', (history) => javaSubject(cluster, history));
  await compare('Go', (history) => goSubject(cluster, history));
});
