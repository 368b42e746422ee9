import { homedir } from 'node:os';
import * as path from 'node:path';
import * as vscode from 'vscode';
import type { RecordOptions, Session } from '../../live';
import type { Host } from '../core/host';
import { live } from '../core/on-demand';
import { choose } from '../core/search';
import { count, inert } from '../core/text';

export interface SaveOptions extends Pick<RecordOptions, 'forMs' | 'bodies'> {
  file: string;
}

const LONGEST_MS = 3_600_000;

export async function askHowToSave({ info, status }: Session): Promise<SaveOptions> {
  const forMs = await choose('Save Recording: how much?', [
    {
      label: 'As it is now',
      detail: 'The state, and the history that the probe holds',
      icon: 'device-camera',
      value: 0,
    },
    ...(status.kind === 'live'
      ? [
          {
            label: 'Until I stop it',
            detail: 'Also each second from now on, for up to an hour, to step through later',
            icon: 'record',
            value: LONGEST_MS,
          },
        ]
      : []),
  ]);
  const bodies = await choose('Save Recording: include what objects contain?', [
    {
      label: 'Without object bodies',
      detail: 'Names, labels, versions and error messages only',
      icon: 'shield',
      value: false,
    },
    {
      label: 'With object bodies',
      detail: "Also specs, statuses and ConfigMap data. A Secret's values are never saved.",
      icon: 'json',
      value: true,
    },
  ]);
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? homedir();
  const name = `${info.name.replace(/[^\w.-]+/g, '-')}-${new Date().toISOString().slice(0, 16).replace(/[T:]/g, '-')}.cacheglass`;
  const uri = await vscode.window.showSaveDialog({
    title: 'Save Recording',
    defaultUri: vscode.Uri.file(path.join(folder, name)),
    filters: { 'Cacheglass recording': ['cacheglass'] },
  });
  if (!uri) throw new vscode.CancellationError();
  return { file: uri.fsPath, forMs, bodies };
}

export async function saveRecording(
  host: Host,
  session: Session,
  { file, forMs, bodies }: SaveOptions,
): Promise<void> {
  const { record } = await live();
  const stop = new AbortController();
  const detaching = host.sessions.onDidRemove((each) => each === session && stop.abort());
  const title = inert(`Recording ${session.info.name}`);
  const saving = vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title, cancellable: Boolean(forMs) },
    (progress, token) => {
      token.onCancellationRequested(() => stop.abort());
      return record(session, file, {
        forMs,
        bodies,
        stop: stop.signal,
        findings: () => Promise.resolve([...host.findings.of(session.id)]),
        onFrame: (frames) =>
          forMs && progress.report({ message: `${count(frames, 'moment')}. Cancel stops and saves.` }),
      });
    },
  );
  const { frames, full } = await Promise.resolve(saving).finally(() => void detaching.dispose());
  const saved = `Saved ${count(frames, 'moment')} to ${path.basename(file)}.${full ? ' It stopped at the size limit.' : ''}`;
  void vscode.window.showInformationMessage(inert(saved), 'Open').then((choice) => {
    if (choice) void vscode.commands.executeCommand('cacheglass.openRecording', vscode.Uri.file(file));
  });
}
