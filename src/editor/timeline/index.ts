import * as vscode from 'vscode';
import type { EventEntry } from '../../protocol/history';
import type { Host } from '../core/host';
import { pickSession, wanted } from '../core/pick';
import { DIFF_SCHEME, EventDiffs } from './diffs';
import { Timeline } from './timeline';

export function register(host: Host): Timeline {
  const timeline = host.own(new Timeline(host));
  const diffs = new EventDiffs();
  host.own(vscode.workspace.registerTextDocumentContentProvider(DIFF_SCHEME, diffs));
  host.command('cacheglass.showTimeline', async (argument?: unknown) => {
    timeline.show({ ...wanted(host, argument), sessionId: (await pickSession(host, argument)).id });
    await vscode.commands.executeCommand('cacheglass.timeline.focus');
  });
  host.command('cacheglass.showWholeTimeline', async () => {
    timeline.show({ sessionId: (await pickSession(host, timeline.place)).id });
    await vscode.commands.executeCommand('cacheglass.timeline.focus');
  });
  host.command('cacheglass.showOlderHistory', () => timeline.showOlder());
  host.command('cacheglass.openEventDiff', (event: EventEntry) => diffs.open(event));
  return timeline;
}
