import { homedir } from 'node:os';
import * as path from 'node:path';
import * as vscode from 'vscode';
import type { RecordRequest } from '../../app/record';
import type { Session } from '../../live';
import type { Host } from '../core/host';
import { choose } from '../core/search';
import { count, inert } from '../core/text';
import { sharingOf } from './sharing';

export interface SaveOptions extends Pick<RecordRequest, 'forMs' | 'messages' | 'bodies'> {
  file: string;
}

const LONGEST_MS = 3_600_000;

export async function askHowToSave({ info, unpaused: { status } }: Session): Promise<SaveOptions> {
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
  const contents = await choose<Partial<SaveOptions>>('Save Recording: what may it hold?', [
    {
      label: 'Names and facts only',
      detail: 'Names, labels, and the class, code and stack of each error. Best for a public report.',
      icon: 'shield',
      value: {},
    },
    {
      label: 'With error messages',
      detail: 'Known secrets are masked, but a message can hold one in an unknown form.',
      icon: 'comment',
      value: { messages: true },
    },
    {
      label: 'With object bodies',
      detail: "Messages, specs, statuses and ConfigMap data. Secrets' data and known secrets are masked.",
      icon: 'json',
      value: { bodies: true },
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
  return { file: uri.fsPath, forMs, ...contents };
}

export async function saveRecording(
  host: Host,
  session: Session,
  { file, forMs, messages, bodies }: SaveOptions,
): Promise<void> {
  const { recordSession } = await import('../../app/record');
  const stop = new AbortController();
  const detaching = host.sessions.onDidRemove((each) => each === session && stop.abort());
  const title = inert(`Recording ${session.info.name}`);
  const saving = vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title, cancellable: Boolean(forMs) },
    async (progress, token) => {
      token.onCancellationRequested(() => stop.abort());
      const onFrame = (frames: number): void => {
        if (forMs) progress.report({ message: `${count(frames, 'moment')}. Cancel stops and saves.` });
      };
      const options = { forMs, messages, bodies, stop: stop.signal, onFrame };
      return recordSession(session, file, options, await sharingOf(host, session));
    },
  );
  const { frames, holds, notes } = await Promise.resolve(saving).finally(() => void detaching.dispose());
  const saved = [`Saved ${count(frames, 'moment')} to ${path.basename(file)}.`, ...notes, holds].join(' ');
  void vscode.window.showInformationMessage(inert(saved), 'Open').then((choice) => {
    if (choice) void vscode.commands.executeCommand('cacheglass.openRecording', vscode.Uri.file(file));
  });
}
