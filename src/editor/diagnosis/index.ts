import type { Evidence, Explanation } from '../../explain';
import type { Session } from '../../live/session';
import type { Finding } from '../../model/finding';
import type { Failure } from '../../protocol/common';
import type { Host } from '../core/host';
import { explain } from '../core/on-demand';
import { compareWithCluster, diffObject } from './comparison';
import { showExplanation, showFailure, showFinding } from './explanations';
import { askAboutReconcile, askAboutSecondary } from './questions';
import { ReportPanel } from './report-panel';
import type { Watcher } from './watcher';

/** Live findings, the two "why" questions, and the comparison with the cluster. */
export function register(host: Host): ReportPanel {
  const reporting = { host, panel: host.own(new ReportPanel(host)) };
  const watchers = new Map<Session, Promise<Watcher>>();
  host.sessions.onDidAdd((session) =>
    watchers.set(
      session,
      import('./watcher').then(({ Watcher }) => new Watcher(host, session)),
    ),
  );
  const stopWatching = (session: Session): void => {
    void watchers.get(session)?.then((watcher) => watcher.dispose());
    watchers.delete(session);
  };
  host.sessions.onDidRemove(stopWatching);
  host.own({ dispose: () => [...watchers.keys()].forEach(stopWatching) });

  const answer = (session: Session, inquire: (evidence: Evidence) => Promise<Explanation>): Promise<void> => {
    const findingsNow = (): Promise<readonly Finding[]> =>
      watchers.get(session)?.then((watcher) => watcher.look()) ??
      Promise.reject(new Error(`${session.info.name} is no longer attached.`));
    return showExplanation(reporting, session, findingsNow, inquire);
  };
  host.command('cacheglass.explainSecondary', async (argument: unknown) => {
    const [session, question] = await askAboutSecondary(host, argument);
    const { explainSecondary } = await explain();
    await answer(session, (evidence) => explainSecondary(session, question, evidence));
  });
  host.command('cacheglass.explainReconcile', async (argument: unknown) => {
    const [session, question] = await askAboutReconcile(host, argument);
    const { explainReconcile } = await explain();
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
