import * as vscode from 'vscode';
import type { Session } from '../../live/session';
import type { Host } from '../core/host';
import { describeStatus, statusIcons } from '../core/status';
import { count, dotted, inert, oneLine } from '../core/text';
import { describeTrouble, lastTroubled } from '../core/trouble';

/** Says what is attached, how many primaries are in trouble, and how old that is when it is not current. */
export class StatusBar implements vscode.Disposable {
  readonly item = vscode.window.createStatusBarItem('cacheglass.status', vscode.StatusBarAlignment.Left);

  constructor(private readonly host: Host) {
    this.item.name = 'Cacheglass';
    this.item.command = 'cacheglass.operators.focus';
  }

  update(): void {
    const { all: sessions, running } = this.host.sessions;
    // A recording's trouble is past, and is not added to that of today.
    const counted = running.length > 0 ? running : sessions;
    const [first] = counted;
    const trouble = describeTrouble(counted.flatMap(lastTroubled));
    const notLive = counted.filter(({ status }) => status.kind !== 'live');
    const [old] = notLive;
    const name =
      counted.length === 1 && first ? oneLine(first.info.name, 40) : count(counted.length, 'operator');
    const whose = counted.length > 1 && old ? `${oneLine(old.info.name, 40)} ` : '';
    const news = dotted(trouble, old && whose + describeStatus(old.status));
    const icon = trouble ? 'error' : statusIcons[old?.status.kind ?? 'live'];
    const text = first ? `$(${icon}) ${inert(news ? `${name}: ${news}` : name)}` : '';
    const tooltip = inert(sessions.map(describeSession).join('\n'));
    if (text === this.item.text && tooltip === this.item.tooltip) return;
    const alarming = trouble !== '' && notLive.length < counted.length;
    const backgroundColor = alarming ? new vscode.ThemeColor('statusBarItem.errorBackground') : undefined;
    Object.assign(this.item, { text, tooltip, backgroundColor });
    if (first) this.item.show();
    else this.item.hide();
  }

  dispose(): void {
    this.item.dispose();
  }
}

function describeSession(session: Session): string {
  return `${session.info.name}: ${dotted(describeTrouble(lastTroubled(session)), describeStatus(session.status))}`;
}
