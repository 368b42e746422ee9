import type { Connection, Diagnostic } from 'vscode-languageserver/node';
import { uriOf } from './convert';

/** Sends the diagnostics of the files in which they changed, so that an edit costs the editor no more than it must. */
export class Publisher {
  private sent = new Map<string, string>();

  constructor(private readonly connection: Connection) {}

  publish(byFile: ReadonlyMap<string, Diagnostic[]>): void {
    const before = this.sent;
    this.sent = new Map([...byFile].map(([file, diagnostics]) => [file, JSON.stringify(diagnostics)]));
    for (const file of new Set([...before.keys(), ...byFile.keys()])) {
      if (before.get(file) === this.sent.get(file)) continue;
      void this.connection.sendDiagnostics({ uri: uriOf(file), diagnostics: byFile.get(file) ?? [] });
    }
  }
}
