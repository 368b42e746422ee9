import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import * as path from 'node:path';
import { newTag } from '../launch';
import { openRecording } from '../live/recording/recording-session';
import type { Disclosure } from '../live/withholding';
import { messageOf } from '../model/errors';
import { diagnoseRecording, type DiagnoseResult } from './diagnose';
import { displayPath } from './findings';
import { type FlightResult, startRecorder } from './flights';
import { type ProjectRequest, withProject } from './open-project';
import { type Exit, run } from './run';

export interface RecordedRunRequest extends ProjectRequest, Disclosure {
  command: string[];
  /** The folder for the recordings. Without it, they are diagnosed and removed. */
  record?: string;
}

/** One recording of one operator, or why there is none. */
export interface FlightReport {
  name: string;
  pid: number;
  file?: string;
  diagnosis?: DiagnoseResult;
  problem?: string;
}

/** Runs a command under a flight recorder, and diagnoses each operator that ran. Rejects only before it has run. */
export async function runRecorded(
  request: RecordedRunRequest,
): Promise<{ exit: Exit; reports: FlightReport[] }> {
  const { command, record, messages, bodies } = request;
  // A mistake in the config is better told now than after the tests.
  await withProject(request, () => Promise.resolve());
  const scratch = await mkdtemp(path.join(tmpdir(), 'cacheglass-run-'));
  try {
    const tag = newTag(process.env.CACHEGLASS_TAG);
    const flights: FlightResult[] = [];
    const recorder = await startRecorder({
      tag,
      folder: path.resolve(record ?? scratch),
      handovers: path.join(scratch, 'handovers'),
      messages,
      bodies,
      onEnd: (flight) => flights.push(flight),
    }).catch((error: unknown) => {
      throw new Error(`Cannot record to ${record ?? scratch}: ${messageOf(error)}.`, { cause: error });
    });
    const exit = await run(command, tag, recorder.environment).finally(() => recorder.close());
    return { exit, reports: await reportsOf(flights, request) };
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

async function reportsOf(flights: FlightResult[], request: RecordedRunRequest): Promise<FlightReport[]> {
  const pending = flights.flatMap(
    ({ name, pid, files, problem }): { report: FlightReport; path?: string }[] => [
      ...files.map((file) => ({
        report: { name, pid, file: request.record && displayPath(file) },
        path: file,
      })),
      ...(problem ? [{ report: { name, pid, problem } }] : []),
    ],
  );
  const explain = (report: FlightReport, error: unknown) => (report.problem ??= messageOf(error));
  await withProject(request, async (project) => {
    for (const { report, path: file } of pending) {
      try {
        if (file) report.diagnosis = await diagnoseRecording(await openRecording(file), project);
      } catch (error) {
        explain(report, error);
      }
    }
  }).catch((error: unknown) => pending.forEach(({ report }) => explain(report, error)));
  return pending.map(({ report }) => report);
}
