import '../../dev/hooks';

export function percentile(samples: number[], share: number): number {
  const sorted = samples.toSorted((a, b) => a - b);
  const at = (sorted.length - 1) * share;
  return sorted[Math.floor(at)]! + (at % 1) * (sorted[Math.ceil(at)]! - sorted[Math.floor(at)]!);
}

export const median = (samples: number[]) => percentile(samples, 0.5);

export const rounded = (value: number) => String(Number(value.toPrecision(3)));

/** The median, then the range. */
export function spread(samples: number[], unit: string): string {
  return `${rounded(median(samples))} ${unit} (${rounded(Math.min(...samples))} to ${rounded(Math.max(...samples))}, n=${samples.length})`;
}

/** Times each job in turn, round after round, so that a drift of the machine falls on all alike. */
export async function timeInTurn<K extends string>(
  rounds: number,
  jobs: Record<K, () => Promise<unknown>>,
): Promise<Record<K, number[]>> {
  const names = Object.keys(jobs) as K[];
  const times = Object.fromEntries(names.map((name) => [name, [] as number[]])) as Record<K, number[]>;
  for (let round = 0; round < rounds; round++) {
    for (const name of names) {
      const startedAt = performance.now();
      await jobs[name]();
      times[name].push(performance.now() - startedAt);
    }
  }
  return times;
}

/** Prints a figure beside its target. A miss fails the run. For a figure of docs/performance.md, use `guard`. */
export function judge(what: string, value: number, target: { atMost: number } | { atLeast: number }): void {
  const [holds, bound] =
    'atMost' in target
      ? [value <= target.atMost, `at most ${target.atMost}`]
      : [value >= target.atLeast, `at least ${target.atLeast}`];
  console.log(`${holds ? 'holds ' : 'MISSES'}  ${what}: ${rounded(value)} (${bound})`);
  if (!holds) process.exitCode = 1;
}

/** Does the job for each number from `from` up to `to`, several at a time. */
export async function forEachOf(
  from: number,
  to: number,
  job: (index: number) => Promise<unknown>,
  workers = 16,
): Promise<void> {
  let next = from;
  await Promise.all(
    Array.from({ length: workers }, async () => {
      while (next < to) await job(next++);
    }),
  );
}

/** Runs a benchmark, and ends the processes that it started. */
export function benchmark(main: () => Promise<void>): void {
  main()
    .catch((error) => {
      console.error(error);
      process.exitCode = 1;
    })
    .finally(() => process.exit());
}
