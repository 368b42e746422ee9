import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import type { Host } from '../core/host';
import { FOLLOW_COMMAND, type Link, renderReport, type Report } from './report';

/** One tab for answers. Each takes the place of the one before. */
export class ReportPanel implements vscode.Disposable {
  report: Report | undefined;
  private panel: vscode.WebviewPanel | undefined;
  private links: Link[] = [];

  constructor(host: Host) {
    host.command(FOLLOW_COMMAND, (index: number) => this.links[index]?.follow(), { untrusted: true });
  }

  /** Where a link should open, to leave the answer in sight. */
  get otherColumn(): vscode.ViewColumn {
    return this.panel?.viewColumn === vscode.ViewColumn.One ? vscode.ViewColumn.Two : vscode.ViewColumn.One;
  }

  show(report: Report): void {
    if (!this.panel) {
      this.panel = vscode.window.createWebviewPanel(
        'cacheglass.report',
        report.name,
        vscode.ViewColumn.Active,
        {
          enableCommandUris: [FOLLOW_COMMAND],
          enableFindWidget: true,
          localResourceRoots: [],
        },
      );
      this.panel.onDidDispose(() => (this.panel = this.report = undefined));
    }
    const { html, links } = renderReport(report, randomUUID());
    [this.report, this.links] = [report, links];
    this.panel.title = report.name;
    this.panel.webview.html = html;
    this.panel.reveal();
  }

  dispose(): void {
    this.panel?.dispose();
  }
}
