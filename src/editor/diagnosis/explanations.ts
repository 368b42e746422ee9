import * as vscode from 'vscode';
import type { Question } from '../../app/explanation';
import type { Session } from '../../live/session';
import { chainOf } from '../../model/failure';
import type { Finding } from '../../model/finding';
import { ruleTitles } from '../../rules';
import type { Failure } from '../../protocol/common';
import { locateSubject, projectOf } from '../core/find-code';
import { describeStatus } from '../core/status';
import { dotted } from '../core/text';
import { findingLine, locationLink, pointers, type Reporting } from './pointers';
import type { Line } from './report';

export async function showExplanation(
  reporting: Reporting,
  session: Session,
  question: Question | undefined,
  findingsNow: () => Promise<readonly Finding[]>,
  askAgain: () => unknown,
): Promise<void> {
  const { host } = reporting;
  const progress = { location: { viewId: 'cacheglass.operators' } };
  await vscode.window.withProgress(progress, async () => {
    const { answer } = await import('../../app/explanation');
    const operator = { reader: session, link: () => host.clusters.connect(session) };
    const explanation = await answer(operator, question, projectOf(host), findingsNow);
    const steps = explanation.steps.map(async (step): Promise<Line> => ({
      status: step.status,
      text: step.message,
      ...(step.status === 'ok' ? {} : await pointers(reporting, step)),
    }));
    // Only the broken step points at code, so that there is one line to change.
    const behind = explanation.findings.map(({ message }): Line => ({ status: 'note', text: message }));
    reporting.panel.show({
      name: 'Why?',
      title: explanation.question,
      subtitle: provenance(session),
      lead: [...new Set([...(explanation.verdict ? [explanation.verdict.message] : []), explanation.answer])],
      sections: [{ lines: await Promise.all(steps) }, { heading: 'Findings behind it', lines: behind }],
      links: [{ label: 'Ask again', follow: askAgain }],
    });
  });
}

export function provenance({ info, status }: Session): string {
  return dotted(
    info.name,
    status.kind === 'live' ? `as of ${new Date().toLocaleTimeString()}` : describeStatus(status),
  );
}

export async function showFinding(reporting: Reporting, finding: Finding): Promise<void> {
  const line = await findingLine(reporting, finding);
  const affected = (label: string, keys: string[] = []): Line[] =>
    keys.length > 0 ? [{ status: 'note', text: `${label}: ${keys.join(', ')}` }] : [];
  const cause: Line[] = finding.causedBy
    ? [{ status: 'note', text: `It follows from another finding: ${ruleTitles[finding.causedBy]}.` }]
    : [];
  reporting.panel.show({
    name: 'Finding',
    title: ruleTitles[finding.rule],
    subtitle: dotted(finding.subject?.controller, finding.rule),
    sections: [
      {
        lines: [
          line,
          ...cause,
          ...affected('Primaries', finding.subject?.primaries),
          ...affected('Objects', finding.subject?.objects),
        ],
      },
    ],
  });
}

/** An error with its causes, and links to the frames whose source is in the workspace. */
export async function showFailure(reporting: Reporting, failure: Failure): Promise<void> {
  const lines = chainOf(failure).map(async ({ type, message, frames = [] }, index): Promise<Line> => {
    const locations = await Promise.all(frames.map((code) => locateSubject(reporting.host, { code })));
    return {
      status: index === 0 ? 'broken' : 'note',
      text: `${index === 0 ? '' : 'Caused by '}${type}${message ? `: ${message}` : ''}`,
      excerpt: frames
        .map(
          ({ className, function: name, file, line }) =>
            `${[className, name].filter(Boolean).join('.')} (${[file, line].filter(Boolean).join(':')})`,
        )
        .join('\n'),
      links: locations.flatMap((location) => (location ? locationLink(reporting, location) : [])),
    };
  });
  reporting.panel.show({
    name: 'Error',
    title: 'What the reconcile threw',
    sections: [{ lines: await Promise.all(lines) }],
  });
}
