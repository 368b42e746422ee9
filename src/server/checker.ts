import { setTimeout as delay } from 'node:timers/promises';
import { FileChangeType, type FileEvent } from 'vscode-languageserver/node';
import { Analysis } from '../check/analysis';
import { messageOf } from '../model/errors';
import type { Finding } from '../model/finding';
import type { Wiring } from '../model/wiring';
import { Outdated } from '../source/frontend';
import { kindOf } from '../source/workspace/paths';
import { codeActions } from './actions';
import type { Channel } from './channel';
import { diagnosticsByFile, fileOf } from './convert';
import { selectorMarks } from './selector-marks';

/** Long enough to take a burst of messages as one, and too short to be felt. */
const SETTLE_MS = 5;

/** Keeps one analysis in step with the editor, in a thread of its own. */
export class Checker {
  private folders: string[] = [];
  private readonly open = new Map<string, string>();
  private readonly outside = new Map<string, readonly Finding[]>();
  private current?: Analysis;
  private lastWiring?: Wiring;
  private editsTaken = 0;
  private isDue = false;
  private checking?: Promise<void>;

  /** `editsSent` is the other thread's count, which can be read in the middle of an evaluation. */
  constructor(
    private readonly channel: Channel,
    private readonly editsSent: Int32Array,
  ) {}

  listen(): void {
    const { channel } = this;
    channel.on('folders', ({ folders }) => {
      this.folders = folders;
      this.startAfresh();
    });
    channel.on('edited', ({ file, text }) => this.edited(file, text));
    channel.on('changedOnDisk', ({ changes }) => this.changedOnDisk(changes));
    channel.answer('settled', async () => this.checking);
    channel.answer('actions', async (selection) => {
      const edits = this.editsTaken;
      const actions = this.whenChecked(async (analysis) => {
        // The selection is of a text that is gone.
        if (this.editsTaken !== edits) return null;
        return codeActions(analysis, (await analysis.report(this.outsideFindings)).findings, selection);
      });
      return actions.catch((error: unknown) => this.fail(error));
    });
    channel.answer('cacheglass/wiring', () => this.whenChecked((analysis) => analysis.wiring()));
    channel.answer('cacheglass/locate', (subject) =>
      this.whenChecked(async (analysis) => (await analysis.locate(subject)) ?? null),
    );
    channel.answer('cacheglass/fixes', (finding) =>
      this.whenChecked(async (analysis) => {
        const placed = await analysis.place([{ ...finding, location: undefined, fixes: undefined }]);
        return (await analysis.checkFixes(placed))[0]?.fixes ?? [];
      }),
    );
    channel.answer('cacheglass/place', ({ findings, owner }) => {
      if (owner !== undefined) {
        if (findings.length > 0) this.outside.set(owner, findings);
        else this.outside.delete(owner);
        this.schedule();
      }
      return this.whenChecked((analysis) => analysis.place(findings));
    });
    channel.listen();
  }

  /** In a window without folders, the open files are what is checked. */
  private get analysis(): Analysis {
    if (!this.current) {
      const targets = this.folders.length > 0 ? this.folders : [...this.open.keys()];
      this.current = new Analysis(targets, [], () => Atomics.load(this.editsSent, 0) !== this.editsTaken);
      for (const [file, text] of this.open) this.current.edit(file, text);
    }
    return this.current;
  }

  private get outsideFindings(): Finding[] {
    return [...this.outside.values()].flat();
  }

  private startAfresh(): void {
    this.current?.dispose();
    this.current = undefined;
    this.schedule();
  }

  private edited(file: string, text: string | undefined): void {
    this.editsTaken++;
    const cameOrWent = text === undefined || !this.open.has(file);
    if (text === undefined) this.open.delete(file);
    else this.open.set(file, text);
    if (cameOrWent && this.folders.length === 0) this.startAfresh();
    else if (this.current?.edit(file, text) ?? true) this.schedule();
    else if (!this.checking) this.channel.tell('checked', { edits: this.editsTaken });
  }

  private changedOnDisk(changes: FileEvent[]): void {
    for (const { uri, type } of changes) {
      const target = fileOf(uri);
      // Some systems report a folder as changed whenever something in it is; that has an event of its own.
      if (!target || (type === FileChangeType.Changed && kindOf(target) === 'folder')) continue;
      if (this.current?.refresh(target) ?? true) this.schedule();
    }
  }

  private schedule(): void {
    this.isDue = true;
    this.checking ??= this.checkWhileDue();
  }

  private async checkWhileDue(): Promise<void> {
    while (this.isDue) {
      await delay(SETTLE_MS);
      this.isDue = false;
      try {
        await this.check(this.analysis);
      } catch (error) {
        if (error instanceof Outdated) this.isDue = true;
        else this.fail(error);
      }
    }
    this.checking = undefined;
  }

  private async check(analysis: Analysis): Promise<void> {
    const report = await analysis.report(this.outsideFindings);
    const wiring = await analysis.wiring();
    if (analysis !== this.current) return;
    const findings = [...report.findings, ...selectorMarks(report.findings, wiring)];
    this.channel.tell('diagnostics', { byFile: diagnosticsByFile({ ...report, findings }) });
    const changed = wiring === this.lastWiring ? undefined : { wiring, coverage: await analysis.coverage() };
    this.channel.tell('checked', { edits: this.editsTaken, changed });
    this.lastWiring = wiring;
  }

  /** Diagnostics go first. Work that an edit cuts short begins again after those of that edit. */
  private async whenChecked<T>(work: (analysis: Analysis) => Promise<T>): Promise<T> {
    for (;;) {
      await this.checking;
      try {
        return await work(this.analysis);
      } catch (error) {
        if (!(error instanceof Outdated)) throw error;
        await delay(SETTLE_MS);
      }
    }
  }

  /** A failure costs one answer. What the analysis holds may be broken by then, so the next starts from nothing. */
  private fail(error: unknown): null {
    this.channel.tell('failed', { cause: (error as Error).stack ?? messageOf(error) });
    const broken = this.current;
    this.current = undefined;
    broken?.dispose();
    return null;
  }
}
