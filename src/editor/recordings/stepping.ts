import * as vscode from 'vscode';
import type { RecordingSession } from '../../live';
import type { Host } from '../core/host';
import { live } from '../core/on-demand';
import { wanted } from '../core/pick';
import { choose } from '../core/search';
import { count } from '../core/text';
import { clock } from '../../model/operator/entry-wording';

export async function pickRecording(host: Host, argument: unknown): Promise<RecordingSession> {
  const { RecordingSession } = await live();
  const all = host.sessions.all.filter((session) => session instanceof RecordingSession);
  if (all.length === 0) throw new Error('No recording is open. Run "Cacheglass: Open Recording" first.');
  const id = wanted(host, argument)?.sessionId;
  const choices = all.map((value) => ({ label: value.info.name, description: value.file, value }));
  return all.find((session) => session.id === id) ?? choose('Which recording?', choices);
}

export function moveTo(recording: RecordingSession, position: number): void {
  recording.seek(position);
  const { times, state } = recording;
  vscode.window.setStatusBarMessage(
    `Moment ${recording.position + 1} of ${times.length}, ${clock(state.now)}`,
    4000,
  );
}

export function chooseMoment({ times, position }: RecordingSession): Promise<number> {
  return choose(
    `Go to one of ${count(times.length, 'moment')}`,
    times.map((time, value) => ({
      label: clock(time),
      description: `+${Math.round((time - times[0]!) / 1000)} s${value === position ? ', shown now' : ''}`,
      value,
    })),
  );
}
