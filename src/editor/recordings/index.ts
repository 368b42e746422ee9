import * as vscode from 'vscode';
import { packageFile } from '../../package-files';
import { projectOf } from '../core/find-code';
import type { Host } from '../core/host';
import { pickSession } from '../core/pick';
import { RECORDING_EDITOR, RecordingFileEditor } from './file-editor';
import { askForRecording, showRecording } from './open';
import { reportOf } from './report';
import { askHowToSave, type SaveOptions, saveRecording } from './save';
import { sharingOf } from './sharing';
import { chooseMoment, moveTo, pickRecording } from './stepping';
import { openWalkthrough } from './walkthrough';

export function register(host: Host): void {
  const open = async (uri?: unknown): Promise<void> => {
    await showRecording(host, (uri instanceof vscode.Uri ? uri : await askForRecording()).fsPath);
  };
  const openExample = (): Promise<void> => open(vscode.Uri.file(packageFile('media', 'example.cacheglass')));
  host.command('cacheglass.openRecording', open);
  host.command('cacheglass.openExampleRecording', openExample);
  host.command('cacheglass.openWalkthrough', () => openWalkthrough(host.context.extension.id), {
    untrusted: true,
  });
  host.own(vscode.window.registerCustomEditorProvider(RECORDING_EDITOR, new RecordingFileEditor(host)));
  host.attachSections.push({
    title: 'Recordings',
    order: 110,
    entries: () => [
      { label: 'Open a recording…', icon: 'history', run: () => open() },
      { label: 'Explore the example recording', icon: 'beaker', run: openExample },
    ],
  });

  // With options, as from a keybinding, it asks nothing. A menu passes the selected rows in their place.
  host.command('cacheglass.saveRecording', async (argument?: unknown, options?: Partial<SaveOptions>) => {
    const session = await pickSession(host, argument);
    const file = options?.file;
    await saveRecording(host, session, file ? { ...options, file } : await askHowToSave(session));
  });

  for (const [name, step] of [
    ['previousMoment', -1],
    ['nextMoment', 1],
  ] as const) {
    host.command(`cacheglass.${name}`, async (argument?: unknown) => {
      const recording = await pickRecording(host, argument);
      moveTo(recording, recording.position + step);
    });
  }
  host.command('cacheglass.goToMoment', async (argument?: unknown) => {
    const recording = await pickRecording(host, argument);
    moveTo(recording, await chooseMoment(recording));
  });

  host.command('cacheglass.copyReport', async (argument?: unknown) => {
    const session = await pickSession(host, argument);
    const { findings, notChecked } = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Notification, title: 'Writing the report' },
      async () =>
        (await import('../../app/shareable')).diagnoseForReport(
          session,
          await sharingOf(host, session),
          projectOf(host),
        ),
    );
    await vscode.env.clipboard.writeText(reportOf(session.info, session.state, findings, notChecked.length));
    void vscode.window.showInformationMessage(
      "Copied the report as Markdown. It names your objects and classes, and has no error's free text.",
    );
  });
}
