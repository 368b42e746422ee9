import * as path from 'node:path';
import type { Location } from '../model/location';
import { caveatsOf, diagnoseLogs, type LogFinding, type NamedLog } from '../rules/engine/log';
import type { Coverage } from './coverage';
import type { Project } from './project';

/** It is on its line of the log. `code` is the source that it is about. */
export type PlacedLogFinding = LogFinding & { code?: Location };

export interface LogResult extends Coverage {
  /** Causes come before their symptoms. */
  findings: PlacedLogFinding[];
  checked: { lines: number; records: number };
}

/** The faults in some logs, at the levels that the project gives them. */
export async function checkLogs(logs: NamedLog[], project: Project): Promise<LogResult> {
  const diagnosis = await diagnoseLogs(logs);
  const { lines, records, cutLines, files } = diagnosis;
  const findings: PlacedLogFinding[] = [];
  for (const finding of diagnosis.findings) {
    // The config that counts is that of the code, wherever the log was saved.
    const [inSource] = await project.place([{ ...finding, location: undefined, related: undefined }]);
    const code = (finding.subject?.code ?? finding.subject?.kind) ? inSource?.location : undefined;
    if (inSource) findings.push({ ...finding, severity: inSource.severity, code });
  }
  const notChecked = files.flatMap((summary) => {
    const own = diagnosis.findings.filter(({ location }) => location.file === summary.file);
    const caveats = caveatsOf({ ...diagnosis, ...summary, findings: own });
    return files.length > 1 ? caveats.map((each) => `${path.basename(summary.file)}: ${each}`) : caveats;
  });
  const depthOf = ({ causedBy }: LogFinding, seen = 0): number => {
    const cause = seen < findings.length && findings.find(({ rule }) => rule === causedBy);
    return cause ? depthOf(cause, seen + 1) : seen;
  };
  return {
    findings: findings.toSorted((a, b) => depthOf(a) - depthOf(b)),
    checked: { lines, records },
    notChecked,
    // A log that has lost its line breaks is one record, of which only the start was read.
    nothingChecked: diagnosis.findings.length === 0 && records <= cutLines,
  };
}
