import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import * as path from 'node:path';
import { type Case, type CommitCase, LANGUAGES, type LogCase } from './cases';
import { type CliOutput, type PrintedFinding, removedFindings, runCli } from './findings';
import { exportTree } from './tree';

export interface Outcome {
  case: Case;
  /** The findings that name the fault. */
  naming: PrintedFinding[];
  /** Findings of rules that the case does not list. They do not count, but may show that its label is wrong. */
  others: PrintedFinding[];
  /** Why the case could not be measured. It then counts as missed. */
  failure?: string;
}

export function measureCommit(cli: string, checkouts: string, fix: CommitCase): Outcome {
  const check = (revision: string): CliOutput => {
    const tree = mkdtempSync(path.join(tmpdir(), 'cacheglass-accuracy-'));
    try {
      exportTree(path.join(checkouts, fix.repository), revision, fix.folder, tree);
      return runCli(cli, ['check', fix.folder], tree);
    } finally {
      rmSync(tree, { recursive: true, force: true });
    }
  };
  return judge(fix, () => removedFindings(check(`${fix.commit}^`), check(fix.commit)));
}

export function measureLog(cli: string, checkouts: string, log: LogCase): Outcome {
  return judge(log, () => runCli(cli, ['logs', path.join('logs', `${log.id}.log`)], checkouts).findings);
}

function judge(each: Case, find: () => PrintedFinding[]): Outcome {
  try {
    const findings = find();
    const counts = ({ rule }: PrintedFinding): boolean => each.rules.includes(rule);
    return { case: each, naming: findings.filter(counts), others: findings.filter((one) => !counts(one)) };
  } catch (error) {
    return { case: each, naming: [], others: [], failure: (error as Error).message.trim() };
  }
}

export function formatOutcome({ case: { id, language, kind }, naming, others, failure }: Outcome): string {
  const verdict = failure ? 'not measured' : naming.length > 0 ? 'named' : 'missed';
  return [
    `${verdict}: ${id} (${language}, ${kind})`,
    ...(failure ? [failure] : []),
    ...naming.map(formatFinding),
    ...others.map((finding) => `not counted: ${formatFinding(finding)}`),
  ].join('\n    ');
}

function formatFinding({ file, line, severity, message, rule }: PrintedFinding): string {
  return `${file ? `${file}:${line}: ` : ''}${severity}: ${message.replaceAll('\n', ' ')} [${rule}]`;
}

export function formatTotals(title: string, outcomes: Outcome[]): string {
  const share = (some: Outcome[]): string =>
    `${some.filter(({ naming }) => naming.length > 0).length} of ${some.length}`;
  const byLanguage = LANGUAGES.map(
    (language) => `${language} ${share(outcomes.filter((each) => each.case.language === language))}`,
  );
  const failures = outcomes.filter(({ failure }) => failure).length;
  return `${title}: ${share(outcomes)} named (${byLanguage.join(', ')})${failures ? `, ${failures} not measured` : ''}`;
}
