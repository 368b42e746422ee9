import * as vscode from 'vscode';
import { messageOf } from '../../model/errors';
import type { PageMessage } from '../../webview/messages';
import type { Host } from '../core/host';
import { chooseController, choosePrimary, choosePrimaryIn, chooseRun, chooseWorkflow } from './choices';
import { openCode, openObject } from './links';
import { toMermaid } from './mermaid';
import { Refresher } from './refresher';
import { emptyScene, loadScene, type Scene } from './scene';
import type { GraphTarget } from './target';

/** The one webview. It reads the operator only while it is visible. */
export class GraphPanel implements vscode.Disposable {
  scene?: Scene;
  target: GraphTarget = {};
  private panel?: vscode.WebviewPanel;
  private readonly refresher = new Refresher(() => this.draw(), 200);

  constructor(private readonly host: Host) {}

  get isVisible(): boolean {
    return this.panel?.visible ?? false;
  }

  async show(target: GraphTarget, preserveFocus = false): Promise<void> {
    if (this.panel) this.panel.reveal(undefined, preserveFocus);
    else this.panel = this.createPanel(preserveFocus);
    await this.retarget(target);
  }

  async retarget(target: GraphTarget): Promise<void> {
    this.target = target;
    await this.draw();
  }

  refresh(): void {
    if (this.isVisible) this.refresher.request();
  }

  async copyMermaid(): Promise<void> {
    if (!this.scene?.view.nodes.length)
      throw new Error('There is no graph to copy. Run "Cacheglass: Show Workflow Graph" first.');
    await vscode.env.clipboard.writeText(toMermaid(this.scene.view));
    vscode.window.setStatusBarMessage('Copied the graph as Mermaid', 3000);
  }

  dispose(): void {
    this.refresher.dispose();
    this.panel?.dispose();
  }

  private async draw(): Promise<void> {
    const { target } = this;
    const scene = await loadScene(this.host, target).catch((error: unknown) =>
      emptyScene(target, messageOf(error)),
    );
    if (target !== this.target || !this.panel) return;
    this.scene = scene;
    void this.panel.webview.postMessage(scene.view);
  }

  private createPanel(preserveFocus: boolean): vscode.WebviewPanel {
    const file = (...path: string[]): vscode.Uri =>
      vscode.Uri.joinPath(this.host.context.extensionUri, ...path);
    const viewColumn = vscode.window.activeTextEditor ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active;
    const panel = vscode.window.createWebviewPanel(
      'cacheglass.workflowGraph',
      'Workflow Graph',
      { viewColumn, preserveFocus },
      { enableScripts: true, enableForms: false, localResourceRoots: [file('dist'), file('media')] },
    );
    const { webview } = panel;
    webview.html = `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; style-src ${webview.cspSource}; script-src ${webview.cspSource}; require-trusted-types-for 'script'">
    <link rel="stylesheet" href="${webview.asWebviewUri(file('media', 'graph.css')).toString()}">
    <title>Workflow Graph</title>
  </head>
  <body><script src="${webview.asWebviewUri(file('dist', 'webview.js')).toString()}"></script></body>
</html>`;
    webview.onDidReceiveMessage((message: PageMessage) =>
      this.handle(message).catch((error: unknown) => {
        if (!(error instanceof vscode.CancellationError)) this.host.showError(error);
      }),
    );
    panel.onDidDispose(() => (this.panel = this.scene = undefined));
    return panel;
  }

  private async handle(message: PageMessage): Promise<void> {
    const { host, scene, target } = this;
    // A page says this each time that its tab comes back into view.
    if (message.type === 'ready' || !scene) return this.draw();
    const { running } = scene;
    switch (message.type) {
      case 'copyMermaid':
        return this.copyMermaid();
      case 'showKind':
        return this.retarget({ ...target, kind: message.kind, run: undefined });
      case 'openClass':
        return openCode(host, scene, message.node);
      case 'openCondition':
        return openCode(host, scene, message.node, message.label);
      case 'openObject':
        return openObject(scene, message.node, message.key);
      case 'listPrimaries':
        return running && this.retarget(await choosePrimaryIn(running, message.node, message.state, target));
      case 'choose':
        if (message.of === 'controller')
          return this.retarget(await chooseController(host, { sparing: false }));
        if (message.of === 'workflow') return this.retarget(await chooseWorkflow(scene.workflowIds, target));
        return (
          running && this.retarget(await (message.of === 'run' ? chooseRun : choosePrimary)(running, target))
        );
    }
  }
}
