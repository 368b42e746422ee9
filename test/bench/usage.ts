// What a process uses. Linux only: it reads /proc.
import { readdirSync, readFileSync } from 'node:fs';
import { Child } from '../../dev/processes';
import { findProgram } from '../../dev/tools';

/** Time on a CPU. The JIT compiler's threads are left out: their work ends once the JVM is warm. */
export class CpuClock {
  /** A thread that has ended keeps its last count. */
  private readonly nanosecondsByThread = new Map<string, number>();

  constructor(private readonly pid: number) {}

  microseconds(): number {
    for (const thread of readdirSync(`/proc/${this.pid}/task`)) {
      const read = (name: string) => readFileSync(`/proc/${this.pid}/task/${thread}/${name}`, 'utf8');
      try {
        if (!read('comm').includes('Compiler'))
          this.nanosecondsByThread.set(thread, parseInt(read('schedstat')));
      } catch {
        // The thread ended just now.
      }
    }
    return [...this.nanosecondsByThread.values()].reduce((sum, each) => sum + each, 0) / 1000;
  }
}

/** Counts until the result is called. That gives undefined without `perf`, or where the processor has no counter. */
export function countInstructions(pid: number): () => Promise<number | undefined> {
  const program = findProgram('perf');
  const perf = program && new Child(program, ['stat', '-x,', '-e', 'instructions:u', '-p', String(pid)]);
  return async () => {
    if (!perf) return undefined;
    await perf.stop('SIGINT');
    return Number(/^([\d.]+),/m.exec(perf.output)?.[1]) || undefined;
  };
}
