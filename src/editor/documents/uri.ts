import * as vscode from 'vscode';
import type { Place } from '../core/place';

export const SCHEME = 'cacheglass';

const layers = ['store', 'temporary', 'cluster'] as const;

/** One object, as one of the operator's caches or the cluster has it. It never holds a token. */
export interface Address {
  sessionId: string;
  source: string;
  key: string;
  layer: (typeof layers)[number];
}

export function objectUri(
  { sessionId, source, key = '', layer: own = 'store' }: Place,
  layer: Address['layer'] = own,
): vscode.Uri {
  // The path is only what the tab and the breadcrumbs show.
  const folders = key.split('/').map((part) => part.replace(/^\.*$|[\\\p{Cc}]/gu, '_'));
  const path = `/${folders.join('/')}${layer === 'store' ? '' : ` (${layer})`}.yaml`;
  return vscode.Uri.from({ scheme: SCHEME, path, query: JSON.stringify({ sessionId, source, key, layer }) });
}

export function addressOf({ scheme, query }: vscode.Uri): Address | undefined {
  if (scheme !== SCHEME) return undefined;
  try {
    const { sessionId, source, key, layer } = JSON.parse(query) as Address;
    const valid =
      [sessionId, source, key].every((each) => typeof each === 'string') && layers.includes(layer);
    return valid ? { sessionId, source, key, layer } : undefined;
  } catch {
    return undefined;
  }
}
