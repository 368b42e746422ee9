import * as vscode from 'vscode';
import type { Row } from './row';

const SCHEME = 'cacheglass-badge';
const colors: Record<string, string> = { error: 'list.errorForeground', warning: 'list.warningForeground' };

/** A tree row can have a badge only by way of a resource, so the badge is spelt out in a made-up one. */
export function badgeUri({ severity, count }: NonNullable<Row['badge']>): vscode.Uri {
  return vscode.Uri.from({ scheme: SCHEME, authority: severity, path: `/${count}` });
}

export function registerBadges(): vscode.Disposable {
  return vscode.window.registerFileDecorationProvider({
    provideFileDecoration({ scheme, authority, path }) {
      if (scheme !== SCHEME) return undefined;
      const count = Number(path.slice(1));
      const color = colors[authority];
      return {
        badge: count > 9 ? '9+' : String(count),
        color: color ? new vscode.ThemeColor(color) : undefined,
      };
    },
  });
}
