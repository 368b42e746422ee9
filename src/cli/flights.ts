// What a flight recorder saw, as text.
import type { DiagnoseResult, Listed, SightingJson } from '../app/diagnose';
import type { FlightReport } from '../app/run-recorded';
import { count } from '../model/counts';
import { clock } from '../model/operator/entry-wording';
import { formatEntry } from './entries';
import { formatFindings } from './findings';
import { singleLine } from './output';
import { formatVerdict } from './verdicts';

const NO_OPERATOR =
  'cacheglass: No operator with a probe ran, so nothing was checked. Tests may have been skipped as up to date: "go test -count=1" and "gradle cleanTest test" run them again.';

/** Filters drop events in every healthy run, so for a settled primary they are told only when the command `failed`. */
export function formatFlights(reports: FlightReport[], failed: boolean): string {
  if (reports.length === 0) return NO_OPERATOR;
  const parts = reports.map(({ name, pid, file, diagnosis, problem }) => {
    const title = singleLine(`cacheglass: ${name} (pid ${pid})${file ? `, recorded in ${file}` : ''}`);
    if (!diagnosis) return `${title}: ${problem}`;
    return `${title}\n\n${formatDiagnosis(failed ? diagnosis : { ...diagnosis, unaware: undefined })}`;
  });
  const hint = parts.some((part) => part.includes('not recorded'))
    ? ['With --messages, the text of errors is recorded too.']
    : [];
  return `\n${[...parts, ...hint].join('\n\n')}`;
}

export function formatDiagnosis(result: DiagnoseResult): string {
  return [
    formatFindings(result),
    ...formatListed(result.unsettled, 'had not settled when last seen'),
    ...formatListed(result.unaware, 'had settled, but a filter dropped a later change'),
  ].join('\n\n');
}

function formatListed(listed: Listed | undefined, what: string): string[] {
  if (!listed?.total) return [];
  const { total, items } = listed;
  const rest = total > items.length ? [`And ${total - items.length} more.`] : [];
  const lines = [`${count(total, 'primary', 'primaries')} ${what}:`, ...items.map(formatSighting), ...rest];
  return [lines.join('\n').replaceAll('\n', '\n  ')];
}

function formatSighting(sighting: SightingJson): string {
  const verdict = formatVerdict({
    ...sighting,
    message: `${sighting.message} (--at ${clock(sighting.at, true)})`,
  });
  return [verdict, ...sighting.dropped.map((event) => formatEntry(event).replace(/^/gm, '  '))].join('\n');
}
