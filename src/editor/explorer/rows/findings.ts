import type { Finding } from '../../../model/finding';
import { ruleTitles } from '../../../rules';
import { count, dotted } from '../../core/text';
import { severityIcons } from '../../tree/icons';
import type { Row } from '../../tree/row';
import type { Scope } from './scope';

const severities = ['error', 'warning', 'hint'] as const;

/** Causes come before their symptoms. There is no row while nothing is wrong. */
export function findingsRows({ findings, session }: Scope): Row[] {
  const rank = ({ causedBy, severity }: Finding): number => (causedBy ? 3 : 0) + severities.indexOf(severity);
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
  });
  return [
    {
      id: 'findings',
      label: 'Findings',
      description: dotted(...counts.map(({ severity, amount }) => amount && count(amount, severity))),
      icon: severityIcons[worst.severity],
      place: { sessionId: session.id },
      expanded: worst.severity !== 'hint',
      children: () => findings.toSorted((a, b) => rank(a) - rank(b)).map(rowOf),
    },
  ];
}
