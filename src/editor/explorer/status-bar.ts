import * as vscode from 'vscode';
import type { Host } from '../core/host';
import { describeStatus, statusIcons } from '../core/status';
import { count, inert, oneLine } from '../core/text';

/** Says what is attached, and how old its state is when that is not current. */
export class StatusBar implements vscode.Disposable {
  readonly item = vscode.window.createStatusBarItem('cacheglass.status', vscode.StatusBarAlignment.Left);

  constructor(private readonly host: Host) {
    this.item.name = 'Cacheglass';
    this.item.command = 'cacheglass.operators.focus';
  }

  update(): void {
    const sessions = this.host.sessions.all;
    const shown = sessions.find(({ status }) => status.kind !== 'live') ?? sessions[0];
    const stale = shown && shown.status.kind !== 'live';
    const name =
      shown && (stale || sessions.length === 1)
        ? oneLine(shown.info.name, 40)
        : count(sessions.length, 'operator');
    const text = shown
      ? `$(${statusIcons[shown.status.kind]}) ${inert(name)}${stale ? `: ${describeStatus(shown.status)}` : ''}`
      : '';
    const tooltip = inert(
      sessions.map(({ info, status }) => `${info.name}: ${describeStatus(status)}`).join('\n'),
    );
    if (text === this.item.text && tooltip === this.item.tooltip) return;
    Object.assign(this.item, { text, tooltip });
    if (shown) this.item.show();
    else this.item.hide();
  }

  dispose(): void {
    this.item.dispose();
  }
}
