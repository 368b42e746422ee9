import * as vscode from 'vscode';
import type { Finding } from '../../model/finding';
import type { Host } from '../core/host';
import { diagnosticFor } from './diagnostics';

const SCHEME = 'cacheglass-problems';

/** A finding that is on no line of source needs a document too, so each operator gets one that lists them. */
export class OutsideProblems implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly collection = vscode.languages.createDiagnosticCollection('cacheglass-unplaced');
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private readonly subscriptions: vscode.Disposable;
  private pages = new Map<string, string>();

  readonly onDidChange = this.changed.event;

  constructor(private readonly host: Host) {
    this.subscriptions = vscode.Disposable.from(
      this.collection,
      this.changed,
      vscode.workspace.registerTextDocumentContentProvider(SCHEME, this),
      host.findings.onDidChange(() => this.show()),
    );
  }

  provideTextDocumentContent(uri: vscode.Uri): string {
    return this.pages.get(uri.toString()) ?? 'No findings.\n';
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private show(): void {
    const { findings: store, sessions } = this.host;
    const origins = store.owners.map((owner) => ({
      origin: sessions.get(owner)?.info.name ?? owner,
      findings: store.shown(owner).filter(({ location }) => !location),
    }));
    const before = this.pages;
    this.pages = new Map();
    // Replicas share a name, and so a page.
    for (const origin of new Set(origins.map((each) => each.origin))) {
      const all = origins.filter((each) => each.origin === origin).flatMap(({ findings }) => findings);
      const findings = [...new Map(all.map((finding) => [finding.message, finding])).values()];
      if (findings.length === 0) continue;
      const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${origin.replace(/^\/+/, '')}` });
      const { text, diagnostics } = page(findings);
      this.pages.set(uri.toString(), text);
      if (text !== before.get(uri.toString())) this.update(uri, diagnostics);
    }
    for (const uri of before.keys()) if (!this.pages.has(uri)) this.update(vscode.Uri.parse(uri), undefined);
  }

  private update(uri: vscode.Uri, diagnostics: vscode.Diagnostic[] | undefined): void {
    this.changed.fire(uri);
    this.collection.set(uri, diagnostics);
  }
}

function page(findings: Finding[]): { text: string; diagnostics: vscode.Diagnostic[] } {
  const lines = ['These findings are on no line of source in this window.', ''];
  const diagnostics = findings.map((finding) => {
    const { rule, severity, message } = finding;
    const heading = `${severity}: ${rule}`;
    const range = new vscode.Range(lines.length, 0, lines.length, heading.length);
    lines.push(heading, ...message.split(/\r\n?|\n|(?<=\.) (?=[A-Z])/).map((line) => `  ${line}`), '');
    return diagnosticFor(finding, range);
  });
  return { text: lines.join('\n'), diagnostics };
}
