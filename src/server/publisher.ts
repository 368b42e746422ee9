import type { Connection, Diagnostic } from 'vscode-languageserver/node';
import { overlaps } from '../check/ranges';
import type { Location } from '../model/location';
import { uriOf } from './convert';

/** Sends the diagnostics of the files in which they changed, so that an edit costs the editor no more than it must. */
export class Publisher {
  private sent = new Map<string, string>();
  private shown: ReadonlyMap<string, Diagnostic[]> = new Map();

  constructor(private readonly connection: Connection) {}

  /** Whether a diagnostic touches the selection. */
  marks(selection: Location): boolean {
    const { file } = selection;
    return this.shown.get(file)?.some(({ range }) => overlaps({ file, range }, selection)) ?? false;
  }

  publish(byFile: ReadonlyMap<string, Diagnostic[]>): void {
    this.shown = byFile;
    const before = this.sent;
    this.sent = new Map([...byFile].map(([file, diagnostics]) => [file, JSON.stringify(diagnostics)]));
    for (const file of new Set([...before.keys(), ...byFile.keys()])) {
      if (before.get(file) === this.sent.get(file)) continue;
      void this.connection.sendDiagnostics({ uri: uriOf(file), diagnostics: byFile.get(file) ?? [] });
    }
  }
}
