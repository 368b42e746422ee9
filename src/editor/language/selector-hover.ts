import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { selectorsAt } from '../../check/selectors';
import type { Host } from '../core/host';
import { describeStatus } from '../core/status';
import { describeMatches } from './selector-matches';

/** An operator that is stopped at a breakpoint must not hold up the hover. */
const PATIENCE_MS = 2000;

/** Adds to a selector's hover how many objects it matches in each attached operator. */
export async function addMatchCounts(
  host: Host,
  hover: vscode.Hover,
  { uri }: vscode.TextDocument,
  position: vscode.Position,
): Promise<vscode.Hover> {
  const wiring = host.sessions.all.length > 0 ? await host.sourceCode.current?.wiring() : undefined;
  const [found] = wiring ? selectorsAt(wiring, uri.fsPath, position) : [];
  if (!wiring || !found) return hover;
  const answers = host.sessions.all.map(async (session) => {
    const { info, status } = session;
    const name = status.kind === 'live' ? info.name : `${info.name} (${describeStatus(status)})`;
    const counting = describeMatches(session, wiring, found.use).catch(() => []);
    const sentences = await Promise.race([counting, sleep(PATIENCE_MS, [])]);
    return sentences.map((sentence) => new vscode.MarkdownString().appendText(`${name}: ${sentence}`));
  });
  return new vscode.Hover([...hover.contents, ...(await Promise.all(answers)).flat()], hover.range);
}
