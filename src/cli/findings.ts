import { describeChecked } from '../app/coverage';
import { type FindingJson, type FindingsResult, formatPlace, hasPlace } from '../app/findings';
import { count } from '../model/counts';
import { clock } from '../model/operator/entry-wording';
import type { Format } from './options';
import { exitCodes, print, printJson } from './output';

export type FindingsFormat = Format | 'sarif';

const MAX_GAPS_LISTED = 20;
const SPANS_LISTED = 3;

/** Prints findings with what was and was not checked, and sets the exit code. */
export async function printFindings<Result extends FindingsResult>(
  result: Result,
  format: FindingsFormat,
  asText: (result: Result) => string = formatFindings,
): Promise<void> {
  if (format === 'sarif') printJson((await import('./sarif')).toSarif(result));
  else if (format === 'json') printJson(result);
  else print(asText(result));
  process.exitCode = exitCodeOf(result.findings) || (result.nothingChecked ? exitCodes.couldNotRun : 0);
}

/** Hints do not fail a build. */
export function exitCodeOf(findings: readonly FindingJson[]): 0 | 1 {
  return findings.some((finding) => finding.severity !== 'hint') ? exitCodes.faulty : exitCodes.clean;
}

export function formatFindings(result: FindingsResult): string {
  return [...result.findings.map(formatFinding), summarize(result)].join('\n\n');
}

/** As `file:line:column: severity: message [rule]`. */
export function formatFinding(finding: FindingJson): string {
  const { rule, severity, message, related, fixes, causedBy, held } = finding;
  const lines = [
    `${hasPlace(finding) ? `${formatPlace(finding)}: ` : ''}${severity}: ${message} [${rule}]`,
    ...(related ?? []).map((each) => `${formatPlace(each)}: ${each.message}`),
    ...(causedBy ? [`Caused by: ${causedBy}`] : []),
    ...(held ? [formatHeld(held)] : []),
    ...(fixes ?? []).map((fix) => `Fix: ${fix.title}`),
  ];
  return hanging(lines.join('\n'));
}

function formatHeld(held: NonNullable<FindingJson['held']>): string {
  const spans = held
    .slice(-SPANS_LISTED)
    .map(({ from, to }) =>
      clock(from) === clock(to) ? `at ${clock(to)}` : `from ${clock(from)} to ${clock(to)}`,
    );
  const times = held.length > SPANS_LISTED ? `${held.length} times, lastly ` : '';
  return `Held ${times}${spans.join(', and ')} (--at ${clock(held.at(-1)!.to, true)})`;
}

function summarize({ findings, checked, notChecked, nothingChecked }: FindingsResult): string {
  const counts = (['error', 'warning', 'hint'] as const).flatMap((severity) => {
    const amount = findings.filter((finding) => finding.severity === severity).length;
    return amount ? count(amount, severity) : [];
  });
  const scope = describeChecked(checked);
  const isBlank = nothingChecked && findings.length === 0;
  const outcome = isBlank
    ? 'Nothing was checked.'
    : `${counts.join(', ') || 'No findings'}${scope && ` in ${scope}`}.`;
  if (notChecked.length === 0) return outcome;
  const lead = isBlank ? outcome : `${outcome} Not checked:`;
  const rest = notChecked.length - MAX_GAPS_LISTED;
  const gaps = [
    ...notChecked.slice(0, MAX_GAPS_LISTED),
    ...(rest > 0 ? [`And ${rest} more, which --format json lists.`] : []),
  ];
  return hanging([lead, ...gaps].join(gaps.length > 1 ? '\n' : ' '));
}

/** Indenting every further line also keeps a line break in a message from passing for a finding of its own. */
function hanging(text: string): string {
  return text.replaceAll('\n', '\n  ');
}
