import * as vscode from 'vscode';
import type { RecordingSession } from '../../live';
import { messageOf } from '../../model/errors';
import { clock } from '../../model/operator/entry-wording';
import type { Host } from '../core/host';
import { count } from '../core/text';
import { showRecording } from './open';

export const RECORDING_EDITOR = 'cacheglass.recording';

/** Opening a `.cacheglass` file puts it in the sidebar. VS Code insists on a tab as well, which says so. */
export class RecordingFileEditor implements vscode.CustomReadonlyEditorProvider {
  constructor(private readonly host: Host) {}

  openCustomDocument(uri: vscode.Uri): vscode.CustomDocument {
    return { uri, dispose: () => undefined };
  }

  async resolveCustomEditor({ uri }: vscode.CustomDocument, { webview }: vscode.WebviewPanel): Promise<void> {
    webview.options = { localResourceRoots: [] };
    const lines = vscode.workspace.isTrusted
      ? await showRecording(this.host, uri.fsPath).then(describe, (error: unknown) => [messageOf(error)])
      : ['Trust this workspace to open recordings.'];
    const paragraphs = lines.map(
      (line) => `<p>${line.replace(/[&<>]/g, (mark) => `&#${mark.charCodeAt(0)};`)}</p>`,
    );
    webview.html = `<!doctype html><html lang="en"><head><meta http-equiv="Content-Security-Policy" content="default-src 'none'"></head><body>${paragraphs.join('')}</body></html>`;
  }
}

function describe({ info, times, position, state, bodies, cutOff }: RecordingSession): string[] {
  const from = new Date(times[0]!).toLocaleString();
  return [
    `A recording of ${info.name}: ${count(times.length, 'moment')} from ${from}, ${bodies ? 'with' : 'without'} object bodies. ${cutOff ?? ''}`,
    'It is open in the Cacheglass sidebar, and stays there when you close this tab.',
    ...(position < times.length - 1
      ? [
          `It was opened at ${clock(state.now)}, the last moment of its trouble. The arrows of the timeline lead to the others.`,
        ]
      : []),
  ];
}
