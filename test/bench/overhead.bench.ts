// What a probe costs an operator, beside twins that have none and get the same changes at the same time.
// OPERATOR=Go or OPERATOR="Java bare" measures only those. FLOOR=1 adds the twins of the floors.
// LATER=1 measures twins that have had 10,000 edits. SEED=2 gives another order.
import fc from 'fast-check';
import assert from 'node:assert/strict';
import { loadavg } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { Cluster } from '../../dev/cluster';
import { guard, measuredTable } from './figures';
import { benchmark, median, percentile, rounded } from './measure';
import { countRequests, whilePolling, whileRecording, withRules } from './overhead-clients';
import { PRIMARIES, type Setup, type Subject, SUBJECTS, Twin } from './twins';
import { countInstructions } from './usage';

const { OPERATOR = '', FLOOR, LATER, SEED = '1' } = process.env;
const ROUNDS = { aging: 100, warmUp: 4, afterAttaching: 2, measured: 6 };
/** A client costs something each second, so its share depends on how busy the operator is. */
const CHANGES_PER_SECOND = 20;
const IDLE_MS = { before: 8000, measured: 15_000 };
const SETUPS: Setup[] = [
  'plain',
  'plain',
  'always',
  'always',
  ...(FLOOR ? (['attached', 'ring'] as const) : []),
];

/** For each change. */
interface Cost {
  cpu: number;
  bytes: number;
  instructions?: number;
  runs: number[];
}

let [roundsDone, shuffles] = [0, 0];

/** No twin may be the first, or follow another, more often than the rest. */
function shuffled<T>(items: T[]): T[] {
  const order = fc.noBias(fc.shuffledSubarray(items, { minLength: items.length }));
  return fc.sample(order, { seed: 1_000_003 * Number(SEED) + shuffles++, numRuns: 1 })[0]!;
}

/** Launches them together, and gives each its primaries at the same time. */
async function start(cluster: Cluster, subject: Subject): Promise<Twin[]> {
  await subject.workload.define(cluster.api);
  const twins: Twin[] = [];
  for (const index of shuffled([...SETUPS.keys()]))
    twins[index] = await Twin.launch(cluster, subject, SETUPS[index]!);
  await Promise.all(shuffled(twins).map((twin) => twin.populate()));
  return twins;
}

/** Changes every primary of each twin once. */
async function round(twins: Twin[], perSecond = CHANGES_PER_SECOND): Promise<void> {
  const [text, startedAt] = [`round ${++roundsDone}`, Date.now()];
  for (let index = 0; index < PRIMARIES; index++) {
    for (const [turn, twin] of shuffled(twins).entries()) {
      await sleep(startedAt + (1000 * (index + turn / twins.length)) / perSecond - Date.now());
      await twin.change(index, text);
    }
  }
  await Promise.all(twins.map((twin) => twin.settled()));
}

async function warmUp(twins: Twin[], rounds: number, perSecond?: number): Promise<void> {
  for (let done = 0; done < rounds; done++) await round(twins, perSecond);
}

async function measure(twins: Twin[]): Promise<Cost[]> {
  const read = () => Promise.all(twins.map((twin) => twin.usage()));
  const counters = twins.map(({ operator }) => countInstructions(operator.pid));
  const [readings, startedAt, changes] = [[await read()], Date.now(), ROUNDS.measured * PRIMARIES];
  while (readings.length <= ROUNDS.measured) readings.push(await round(twins).then(read));
  const rate = (1000 * changes) / (Date.now() - startedAt);
  console.log(`  ${rounded(rate)} changes a second, at a load of ${rounded(loadavg()[0]!)}`);
  const instructions = await Promise.all(counters.map((stop) => stop()));
  return instructions.map((count, index) => {
    const [first, ...rest] = readings.map((reading) => reading[index]!);
    return {
      cpu: (rest.at(-1)!.cpuMicroseconds.all - first!.cpuMicroseconds.all) / changes,
      bytes: (rest.at(-1)!.allocated - first!.allocated) / changes,
      instructions: count && count / changes,
      runs: rest.flatMap(({ runMicroseconds }) => runMicroseconds),
    };
  });
}

/** Prints the mean of each side, and gives how many percent more the first takes. */
function compare(
  what: string,
  costs: Cost[],
  plain: Cost[],
): Record<'cpu' | 'bytes' | 'p50' | 'p99', number> {
  const more = (unit: string, of: (each: Cost) => number): number => {
    const mean = (side: Cost[]) => side.reduce((sum, each) => sum + of(each), 0) / side.length;
    const percent = 100 * (mean(costs) / mean(plain) - 1);
    const list = (side: Cost[]) => side.map((each) => rounded(of(each))).join(' and ');
    console.log(`    ${list(costs)} against ${list(plain)} ${unit}: ${percent.toFixed(1)}%`);
    return percent;
  };
  console.log(`  ${what}, ${rounded(costs[0]!.runs.length / ROUNDS.measured / PRIMARIES)} runs a change`);
  if (costs[0]!.instructions) more('instructions a change', ({ instructions }) => instructions!);
  return {
    cpu: more('µs of CPU a change', ({ cpu }) => cpu),
    bytes: more('bytes allocated a change', ({ bytes }) => bytes),
    p50: more('µs a run, at the median', ({ runs }) => median(runs)),
    p99: more('µs a run, at p99', ({ runs }) => percentile(runs, 0.99)),
  };
}

/** With no changes: how many percent of a core the rules cost, and how many microseconds an empty poll. */
async function measureIdle(plain: Twin, ruled: Twin, empty?: Twin): Promise<{ share: number; poll: number }> {
  const read = () =>
    Promise.all(
      [plain, ruled, empty ?? plain].map(async (twin) => (await twin.usage()).cpuMicroseconds.seen),
    );
  const work = async (polls: () => number) => {
    await sleep(IDLE_MS.before);
    const [before, pollsBefore] = [await read(), polls()];
    await sleep(IDLE_MS.measured);
    const [base, rules, polled] = (await read()).map((after, index) => after - before[index]!);
    return {
      share: (100 * (rules! - base!)) / (1000 * IDLE_MS.measured),
      poll: (polled! - base!) / (polls() - pollsBefore),
    };
  };
  return empty ? whilePolling(empty, work) : work(() => NaN);
}

/** Takes an item for each of the setups in turn, which may end before the floors. */
function sides<T>(items: T[]): Record<'plain' | 'probed' | 'empty' | 'ring', T[]> {
  const of = (setup: Setup) => items.filter((_, index) => SETUPS[index] === setup);
  return { plain: of('plain'), probed: of('always'), empty: of('attached'), ring: of('ring') };
}

async function measureAlone(twins: Twin[], column: string): Promise<void> {
  await warmUp(twins, ROUNDS.warmUp);
  const { plain, probed, empty, ring } = sides(await measure(twins));
  const noise = compare('One twin without a probe against the other', [plain[0]!], [plain[1]!]);
  const alone = compare('No client', probed, plain);
  if (LATER) return guard('Later: more CPU with no client, %', alone.cpu, column);
  guard('More CPU with no client, %', alone.cpu, column);
  guard('Longer median run with no client, %', alone.p50, column);
  guard('Longer p99 run with no client, %', alone.p99, column);
  guard('More bytes with no client, %', alone.bytes, column);
  guard('Noise: CPU between plain twins, %', Math.abs(noise.cpu), column);
  guard('Noise: p99 between plain twins, %', Math.abs(noise.p99), column);
  if (!FLOOR) return;
  assert.match(sides(twins).ring[0]!.operator.output, /The hooks write to a ring/);
  const stored = compare('A ring', ring, plain);
  guard('Floor: CPU without a history, %', compare('No history', empty, plain).cpu, column);
  guard('Floor: CPU with a ring, %', stored.cpu, column);
  guard('Floor: p99 with a ring, %', stored.p99, column);
}

/** The live rules read one twin with a probe while the other is recorded. */
async function measureAttached(cluster: Cluster, twins: Twin[], column: string): Promise<void> {
  const { plain: unprobed, probed: attached, empty } = sides(twins);
  const [ruled, recorded] = attached;
  const busy = [...unprobed, ...attached];
  const work = async () => {
    await warmUp(busy, ROUNDS.afterAttaching);
    return countRequests(attached, () => measure(busy));
  };
  const [[costs, requests], idle] = await withRules(
    cluster,
    ruled!,
    async () =>
      [
        await whileRecording(cluster, recorded!, work),
        await measureIdle(unprobed[0]!, ruled!, empty[0]),
      ] as const,
  );
  const { plain, probed } = sides(costs);
  const rules = compare('The live rules', [probed[0]!], plain);
  const recording = compare('Recording', [probed[1]!], plain);
  if (LATER) {
    guard('Later: more CPU with the live rules, %', rules.cpu, column);
    return guard('Later: more CPU with `record`, %', recording.cpu, column);
  }
  guard('More CPU with the live rules, %', rules.cpu, column);
  guard('More CPU with `record`, %', recording.cpu, column);
  guard('Idle with the live rules, % of a core', idle.share, column);
  guard('More bytes with the live rules, %', rules.bytes, column);
  guard('More bytes with `record`, %', recording.bytes, column);
  if (!FLOOR) return;
  const used = median(plain.map(({ cpu }) => cpu)) * ROUNDS.measured * PRIMARIES;
  const [ofRules, ofRecord] = requests.map((count) => (100 * count * idle.poll) / used);
  console.log(`  ${requests.join(' and ')} requests, at ${rounded(idle.poll)} µs for an empty one`);
  guard('Floor: the polls of the live rules, %', ofRules!, column);
  guard('Floor: the polls of `record`, %', ofRecord!, column);
}

async function run(cluster: Cluster, subject: Subject): Promise<void> {
  console.log(subject.name);
  const twins = await start(cluster, subject);
  if (LATER) await warmUp(twins, ROUNDS.aging, Infinity);
  await measureAlone(twins, subject.name);
  if (!subject.alone) await measureAttached(cluster, twins, subject.name);
  await Promise.all(twins.map(({ operator }) => operator.stop()));
}

benchmark(async () => {
  const subjects = SUBJECTS.filter(({ name }) => name.includes(OPERATOR));
  assert.ok(subjects.length > 0, `OPERATOR must be part of one of: ${SUBJECTS.map(({ name }) => name)}`);
  const cluster = await Cluster.start();
  for (const subject of subjects) await run(cluster, subject);
  console.log(`\n${measuredTable()}`);
});
