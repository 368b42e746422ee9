import { readdir, rm, stat } from 'node:fs/promises';
import * as path from 'node:path';
import * as vscode from 'vscode';
import type { FlightRecorder, FlightResult } from '../../app/flights';
import { messageOf } from '../../model/errors';
import type { AttachEntry, Host } from '../core/host';
import { choose } from '../core/search';
import { inert } from '../core/text';
import { TERMINAL_NAME } from './manifest';

/** One `go test ./...` leaves a recording for each package. */
const KEPT = 20;
const OFFERED_TO_ATTACH = 3;
const MAX_BYTES = 32 << 20;
const EXTENSION = '.cacheglass';

/** Records the operators that were started from this window, and keeps the latest recordings outside the project. */
export class RecentRuns {
  private readonly folder: string;
  private recorder?: Promise<FlightRecorder | undefined>;

  constructor(
    private readonly host: Host,
    private readonly tag: string,
  ) {
    this.folder = path.join((host.context.storageUri ?? host.context.globalStorageUri).fsPath, 'runs');
    host.command('cacheglass.openRecentRun', async () => {
      const entries = await this.entries();
      if (entries.length === 0)
        throw new Error(`No run has ended yet. Start an operator or its tests in an ${TERMINAL_NAME}.`);
      const choices = entries.map((entry) => ({ ...entry, value: entry }));
      await (await choose('Open a recent run', choices)).run();
    });
    host.attachSections.push({
      title: 'Recent runs',
      order: 105,
      entries: async () => (await this.entries()).slice(0, OFFERED_TO_ATTACH),
    });
  }

  /** Starts recording, and gives what to start a process with. An operator can be watched without a recording. */
  async environment(): Promise<Record<string, string>> {
    this.recorder ??= this.start().catch((error: unknown) => {
      this.host.showError(`Runs are not recorded: ${messageOf(error)}`);
      return undefined;
    });
    return (await this.recorder)?.environment ?? {};
  }

  dispose(): void {
    void this.recorder?.then((recorder) => recorder?.close());
  }

  private async start(): Promise<FlightRecorder> {
    const { folder, tag } = this;
    const { startRecorder } = await import('../../app/flights');
    return startRecorder({
      tag,
      folder,
      handovers: path.join(folder, `handovers-${tag}`),
      maxBytes: MAX_BYTES,
      onPart: () => void this.prune(),
      onEnd: (flight) => void this.ended(flight),
    });
  }

  private async ended({ name, files, faulty, problem }: FlightResult): Promise<void> {
    if (problem) this.host.log.warn(`The recording of ${name} is not whole. ${problem}`);
    const file = files.at(-1);
    if (!file || !faulty) return;
    const message = inert(`${name} has ended, and had findings while it ran.`);
    if (await vscode.window.showInformationMessage(message, 'Open Recording')) await open(file);
  }

  private async prune(): Promise<void> {
    for (const { file } of (await this.finished()).slice(KEPT))
      await rm(file, { force: true }).catch((error: unknown) => this.host.log.warn(messageOf(error)));
  }

  private async entries(): Promise<AttachEntry[]> {
    return (await this.finished()).map(({ file, endedAt }) => ({
      label: path.basename(file, EXTENSION),
      icon: 'history',
      description: `ended ${new Date(endedAt).toLocaleString()}`,
      run: () => open(file),
    }));
  }

  /** Newest first. */
  private async finished(): Promise<{ file: string; endedAt: number }[]> {
    const unfinished = (await this.recorder)?.unfinished ?? [];
    const files = (await readdir(this.folder).catch(() => []))
      .map((name) => path.join(this.folder, name))
      .filter((file) => file.endsWith(EXTENSION) && !unfinished.includes(file));
    const stats = await Promise.all(files.map((file) => stat(file).catch(() => undefined)));
    return files
      .flatMap((file, at) => (stats[at] ? { file, endedAt: stats[at].mtimeMs } : []))
      .sort((a, b) => b.endedAt - a.endedAt);
  }
}

function open(file: string): Thenable<unknown> {
  return vscode.commands.executeCommand('cacheglass.openRecording', vscode.Uri.file(file));
}
