import * as vscode from 'vscode';
import * as z from 'zod';
import type { Place } from '../core/place';

export const SCHEME = 'cacheglass';

const Address = z.object({
  sessionId: z.string(),
  source: z.string(),
  key: z.string(),
  layer: z.enum(['store', 'temporary', 'cluster']),
});

/** One object, as one of the operator's caches or the cluster has it. It never holds a token. */
export type Address = z.infer<typeof Address>;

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
  try {
    return scheme === SCHEME ? Address.parse(JSON.parse(query)) : undefined;
  } catch {
    return undefined;
  }
}
