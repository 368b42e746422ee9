import { launchOf } from './launch';
import { linuxProcesses } from './linux';
import { macosProcesses } from './macos';
import type { ProcessTable } from './process-facts';
import { looksLikeOperator, nameOf } from './recognise';
import { windowsProcesses } from './windows';

export interface Jvm {
  pid: number;
  name: string;
  /** Its main class or jar. The rest of a command line may hold secrets. */
  main: string;
  cwd?: string;
}

export const localProcesses: ProcessTable =
  process.platform === 'linux'
    ? linuxProcesses
    : process.platform === 'win32'
      ? windowsProcesses
      : macosProcesses;

/** This user's JVMs that have JOSDK among their libraries, with a probe or without. None of them is contacted. */
export async function listOperatorJvms(processes = localProcesses): Promise<Jvm[]> {
  const jvms = (await processes.jvms()).filter((facts) => facts.jvmLibrary && !facts.apart);
  const found = await Promise.all(
    jvms.map(async (facts) => {
      const launch = await launchOf(facts);
      if (!(await looksLikeOperator(facts, launch))) return [];
      return [{ pid: facts.pid, name: nameOf(facts, launch), main: launch.main, cwd: facts.cwd }];
    }),
  );
  return found.flat().sort((a, b) => b.pid - a.pid);
}
