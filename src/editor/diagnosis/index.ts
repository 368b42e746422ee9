import { type Evidence, explainReconcile, explainSecondary, type Explanation } from '../../explain';
import type { Session } from '../../live/session';
import type { Finding } from '../../model/finding';
import type { Failure } from '../../protocol/common';
import type { Host } from '../core/host';
import { compareWithCluster, diffObject } from './comparison';
import { showExplanation, showFailure, showFinding } from './explanations';
import { askAboutReconcile, askAboutSecondary } from './questions';
import { ReportPanel } from './report-panel';
import { Watcher } from './watcher';

/** Live findings, the two "why" questions, and the comparison with the cluster. */
export function register(host: Host): ReportPanel {
  const reporting = { host, panel: host.own(new ReportPanel(host)) };
  const watchers = new Map<Session, Watcher>();
  host.sessions.onDidAdd((session) => watchers.set(session, new Watcher(host, session)));
  host.sessions.onDidRemove((session) => {
    watchers.get(session)?.dispose();
    watchers.delete(session);
  });
  host.own({ dispose: () => watchers.forEach((watcher) => watcher.dispose()) });

  const answer = (session: Session, explain: (evidence: Evidence) => Promise<Explanation>): Promise<void> => {
    const findingsNow = (): Promise<readonly Finding[]> =>
      watchers.get(session)?.look() ??
      Promise.reject(new Error(`${session.info.name} is no longer attached.`));
    return showExplanation(reporting, session, findingsNow, explain);
  };
  host.command('cacheglass.explainSecondary', async (argument: unknown) => {
    const [session, question] = await askAboutSecondary(host, argument);
    await answer(session, (evidence) => explainSecondary(session, question, evidence));
  });
  host.command('cacheglass.explainReconcile', async (argument: unknown) => {
    const [session, question] = await askAboutReconcile(host, argument);
    await answer(session, (evidence) => explainReconcile(session, question, evidence));
  });
  host.command('cacheglass.compareWithCluster', (argument: unknown) =>
    compareWithCluster(reporting, argument),
  );
  host.command('cacheglass.diffObject', (argument: unknown) => diffObject(host, argument));
  host.command('cacheglass.showFinding', (finding: Finding) => showFinding(reporting, finding));
  host.command('cacheglass.showError', (failure: Failure) => showFailure(reporting, failure));
  return reporting.panel;
}
