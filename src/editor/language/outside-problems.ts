import * as vscode from 'vscode';
import type { Finding } from '../../model/finding';
import { diagnosticSources, type FindingsByOrigin } from '../../server/messages';
import type { Host } from '../core/host';
import type { LanguageServer } from './language-server';
import { ruleCode } from './rule-pages';

const SCHEME = 'cacheglass-problems';

const severities = {
  error: vscode.DiagnosticSeverity.Error,
  warning: vscode.DiagnosticSeverity.Warning,
  hint: vscode.DiagnosticSeverity.Information,
} as const;

/**
 * Puts the findings of running operators and logs into the Problems panel. The server shows those that it can
 * place in source. The rest need a document, so each operator gets a read-only one that lists them.
 */
export class OutsideProblems implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly owners = new Set<string>();
  private readonly collection = vscode.languages.createDiagnosticCollection('cacheglass-unplaced');
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private readonly subscriptions: vscode.Disposable;
  private pages = new Map<string, string>();

  readonly onDidChange = this.changed.event;

  constructor(
    private readonly host: Host,
    private readonly server: LanguageServer,
  ) {
    this.subscriptions = vscode.Disposable.from(
      this.collection,
      this.changed,
      vscode.workspace.registerTextDocumentContentProvider(SCHEME, this),
      host.findings.onDidChange((owner) => this.send(owner)),
      server.onDidChangeUnplaced((origins) => this.show(origins)),
      // The server says this after every look at the workspace, and so after a change to a config file.
      server.onDidChangeUnplaced(() => this.askForLevels()),
    );
  }

  provideTextDocumentContent(uri: vscode.Uri): string {
    return this.pages.get(uri.toString()) ?? 'No findings.\n';
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private send(changedOwner: string): void {
    const { findings, sessions } = this.host;
    if (findings.of(changedOwner).length > 0) this.owners.add(changedOwner);
    else this.owners.delete(changedOwner);
    this.server.setOutsideFindings(
      [...this.owners].map((owner) => ({
        origin: sessions.get(owner)?.info.name ?? owner,
        findings: findings.of(owner),
      })),
    );
  }

  private askForLevels(): void {
    for (const owner of this.owners) {
      const findings = this.host.findings.of(owner);
      this.server.levelsOf(findings).then(
        (levels) => this.host.findings.setLevels(owner, findings, levels),
        // While the server is down, the last known levels stand.
        () => undefined,
      );
    }
  }

  private show(origins: FindingsByOrigin): void {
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
  const diagnostics = findings.map(({ rule, severity, message, evidence }) => {
    const heading = `${severity}: ${rule}`;
    const range = new vscode.Range(lines.length, 0, lines.length, heading.length);
    lines.push(heading, ...message.split(/\r\n?|\n|(?<=\.) (?=[A-Z])/).map((line) => `  ${line}`), '');
    const diagnostic = new vscode.Diagnostic(range, message, severities[severity]);
    return Object.assign(diagnostic, { source: diagnosticSources[evidence], code: ruleCode(rule) });
  });
  return { text: lines.join('\n'), diagnostics };
}
