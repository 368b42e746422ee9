import type { Finding } from '../../../model/finding';
import { ruleTitles } from '../../../rules';
import { count, dotted } from '../../core/text';
import { severityIcons } from '../../tree/icons';
import type { Row } from '../../tree/row';
import type { Scope } from './scope';

const severities = ['error', 'warning', 'hint'] as const;

/** A fault has one row, with its symptoms inside. There is no row while nothing is wrong. */
export function findingsRows({ findings, session }: Scope): Row[] {
  const worstFirst = findings.toSorted(
    (a, b) => severities.indexOf(a.severity) - severities.indexOf(b.severity),
  );
  const causes = new Map(findings.map((finding) => [finding, causeOf(finding, findings)]));
  const causedBy = (cause: Finding | undefined): Finding[] =>
    worstFirst.filter((each) => causes.get(each) === cause);
  const counts = severities.map((severity) => ({
    severity,
    amount: findings.filter((finding) => finding.severity === severity).length,
  }));
  const worst = counts.find(({ amount }) => amount > 0);
  if (!worst) return [];
  const rowOf = (finding: Finding, index: number): Row => ({
    id: `${index}:${finding.rule}`,
    label: ruleTitles[finding.rule],
    description: dotted(finding.subject?.node ?? finding.subject?.kind, finding.subject?.primaries?.[0]),
    tooltip: finding.message,
    icon: severityIcons[finding.severity],
    words: ['finding'],
    place: { sessionId: session.id },
    action: { command: 'cacheglass.showFinding', argument: finding },
    children: causedBy(finding).length > 0 ? () => causedBy(finding).map(rowOf) : undefined,
    expanded: true,
  });
  return [
    {
      id: 'findings',
      label: 'Findings',
      description: dotted(...counts.map(({ severity, amount }) => amount && count(amount, severity))),
      icon: severityIcons[worst.severity],
      place: { sessionId: session.id },
      expanded: worst.severity !== 'hint',
      children: () => causedBy(undefined).map(rowOf),
    },
  ];
}

/** Causes come before their symptoms, so none is its own. */
function causeOf(symptom: Finding, findings: readonly Finding[]): Finding | undefined {
  const candidates = findings
    .slice(0, findings.indexOf(symptom))
    .filter(({ rule }) => rule === symptom.causedBy);
  const sharesPrimary = ({ subject }: Finding): boolean =>
    !!subject?.primaries?.some((key) => symptom.subject?.primaries?.includes(key));
  return candidates.find(sharesPrimary) ?? (candidates.length === 1 ? candidates[0] : undefined);
}
