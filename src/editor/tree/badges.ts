import * as vscode from 'vscode';
import type { Row } from './row';

const SCHEME = 'cacheglass-badge';
const colors: Record<string, string> = {
  error: 'list.errorForeground',
  warning: 'list.warningForeground',
  stale: 'list.deemphasizedForeground',
};

/** A tree row can have a badge only by way of a resource, so the badge is spelt out in a made-up one. */
export function badgeUri({ badge, stale }: Row): vscode.Uri | undefined {
  if (stale) return vscode.Uri.from({ scheme: SCHEME, authority: 'stale', path: '/◷' });
  if (!badge) return undefined;
  const text = badge.count > 9 ? '9+' : badge.count;
  return vscode.Uri.from({ scheme: SCHEME, authority: badge.severity, path: `/${text}` });
}

export function registerBadges(): vscode.Disposable {
  return vscode.window.registerFileDecorationProvider({
    provideFileDecoration({ scheme, authority, path }) {
      if (scheme !== SCHEME) return undefined;
      const color = colors[authority];
      return { badge: path.slice(1), color: color ? new vscode.ThemeColor(color) : undefined };
    },
  });
}
