import * as path from 'node:path';
import * as vscode from 'vscode';
import type { RecordingSession } from '../../live';
import type { Host } from '../core/host';
import { live } from '../core/on-demand';
import { inert } from '../core/text';

export async function askForRecording(): Promise<vscode.Uri> {
  const filters = { 'Cacheglass recording': ['cacheglass'] };
  const [uri] = (await vscode.window.showOpenDialog({ title: 'Open Recording', filters })) ?? [];
  if (!uri) throw new vscode.CancellationError();
  return uri;
}

/** Adds the recording to the sidebar, as if it were an operator. */
export async function showRecording(host: Host, file: string): Promise<RecordingSession> {
  const { openRecording } = await live();
  const name = path.basename(file);
  const session = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: inert(`Opening ${name}`) },
    async () => {
      const recording = await openRecording(file);
      if (recording.flight) await (await import('../../app/review')).seekTrouble(recording);
      return recording;
    },
  );
  host.sessions.add(session);
  if (session.cutOff) {
    const end = new Date(session.state.now).toLocaleString();
    void vscode.window.showWarningMessage(inert(`${name}: ${session.cutOff} It is shown up to ${end}.`));
  }
  await host.reveal({ sessionId: session.id });
  return session;
}
