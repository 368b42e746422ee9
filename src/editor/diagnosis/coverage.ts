import { type Coverage, describeChecked } from '../../app/coverage';
import type { SourceCoverage } from '../../check/coverage';
import { pickSession } from '../core/pick';
import { provenance } from './explanations';
import { locationLink, type Reporting } from './pointers';
import type { Line } from './report';

export async function showOperatorCoverage(reporting: Reporting, argument: unknown): Promise<void> {
  const session = await pickSession(reporting.host, argument);
  const coverage = reporting.host.findings.coverageOf(session.id);
  if (!coverage) throw new Error(`${session.info.name} is still being checked. Try again in a moment.`);
  const gaps = coverage.notChecked.map((text): Line => ({ status: 'notChecked', text }));
  show(reporting, provenance(session), coverage, gaps);
}

export function showSourceCoverage(reporting: Reporting, coverage: SourceCoverage): void {
  const gaps = coverage.notChecked.map(({ message, location }): Line => ({
    status: 'notChecked',
    text: message,
    links: location && [locationLink(reporting, location)],
  }));
  show(reporting, 'The source in this window', coverage, gaps);
}

function show(
  { panel }: Reporting,
  subtitle: string,
  { checked, nothingChecked }: Omit<Coverage, 'notChecked'>,
  gaps: Line[],
): void {
  const text = nothingChecked
    ? 'Nothing was checked.'
    : `Checked: ${describeChecked(checked) || 'the source'}.`;
  panel.show({
    name: 'Checked',
    title: 'What was checked',
    subtitle,
    sections: [
      { lines: [{ status: nothingChecked ? 'warning' : 'note', text }] },
      { heading: 'Not checked', lines: gaps },
    ],
  });
}
