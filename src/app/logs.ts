import { createReadStream, existsSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import * as path from 'node:path';
import * as z from 'zod';
import { Count } from '../protocol/common';
import { FindingJson, FindingsResult, findingToJson } from './findings';
import { checkLogs, type PlacedLogFinding } from './log-diagnosis';
import { ProjectRequest, withProject } from './open-project';
import { grouped } from '../model/counts';

const STANDARD_INPUT = '-';
const MAX_FILES = 10_000;

export const LogsRequest = ProjectRequest.extend({
  files: z.array(z.string()).min(1).describe('Logs, or folders of logs.'),
});
export type LogsRequest = z.infer<typeof LogsRequest>;

export const LogsResult = FindingsResult.extend({
  findings: z.array(
    FindingJson.extend({
      count: Count.describe('How many records show the fault.'),
      firstTime: z.string().optional(),
      lastTime: z.string().optional(),
    }),
  ),
  checked: z.object({ lines: Count, records: Count }),
  lines: Count,
});
export type LogsResult = z.infer<typeof LogsResult>;

/** Names the faults in logs. The file `-` is `input`, for a client that has one. */
export function logs(request: LogsRequest, input?: AsyncIterable<Uint8Array | string>): Promise<LogsResult> {
  return withProject(request, async (project) => {
    const files = [...new Set((await Promise.all(request.files.map(logsAt))).flat())];
    const open = (file: string) => (file === STANDARD_INPUT && input) || createReadStream(file);
    const named = files.map((file) => ({ file: path.resolve(file), open: () => open(file) }));
    const { findings, checked, notChecked, nothingChecked } = await checkLogs(named, project);
    return {
      findings: findings.map(logFindingToJson),
      checked,
      notChecked: [...notChecked],
      nothingChecked,
      lines: checked.lines,
    };
  });
}

async function logsAt(given: string): Promise<string[]> {
  if (given === STANDARD_INPUT) return [given];
  if (!existsSync(given)) throw new Error(`There is no file or folder "${given}".`);
  if (!(await stat(given)).isDirectory()) return [given];
  const entries = await readdir(given, { recursive: true, withFileTypes: true });
  if (entries.length > MAX_FILES)
    throw new Error(`The folder ${given} holds more than ${grouped(MAX_FILES)} files. Name the logs in it.`);
  const files: string[] = [];
  for (const file of entries.map(({ parentPath, name }) => path.join(parentPath, name)).sort())
    // A node keeps its containers' logs behind links.
    if ((await stat(file).catch(() => undefined))?.isFile()) files.push(file);
  if (files.length === 0) throw new Error(`The folder ${given} holds no file.`);
  return files;
}

function logFindingToJson(finding: PlacedLogFinding): LogsResult['findings'][number] {
  const { code, related = [], count, firstTime, lastTime } = finding;
  const inCode = code ? [{ location: code, message: 'The code concerned.' }] : [];
  return { ...findingToJson({ ...finding, related: [...related, ...inCode] }), count, firstTime, lastTime };
}
