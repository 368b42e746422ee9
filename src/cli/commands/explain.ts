import type { Command } from 'commander';
import type { ExplainRequest, ExplainResult } from '../../app/explain';
import { formatPlace, hasPlace } from '../../app/findings';
import { exitCodeOf, formatFinding } from '../findings';
import { type Flags, formatOption, projectOption, targetCommand } from '../options';
import { exitCodes, print, printJson, singleLine } from '../output';
import { terminal } from '../terminal';

type Step = ExplainResult['steps'][number];

const marks: Record<Step['status'], string> = { ok: '✓', broken: '✗', notChecked: '?', note: '•' };

export function register(program: Command): void {
  targetCommand(program, 'explain')
    .description("say why a primary can't see an object, or without one, why it did or did not reconcile")
    .argument('<primary>', 'Kind/name or Kind/namespace/name')
    .argument('[secondary]', 'likewise')
    .option('-n, --namespace <namespace>', 'for each of the two that names none')
    .option('--controller <name>', "when several reconcile the primary's kind")
    .option('--source <name>', 'only this event source')
    .addOption(projectOption())
    .addOption(formatOption())
    .action(
      async (
        target: string,
        primary: string,
        secondary: string | undefined,
        flags: Flags<ExplainRequest>,
      ) => {
        const { explain } = await import('../../app/explain');
        const result = await explain({ ...flags, target, primary, secondary }, terminal);
        const { question, verdict, answer, steps, findings } = result;
        process.exitCode = result.stopped ? exitCodes.faulty : exitCodeOf(findings);
        if (flags.format === 'json') return printJson(result);
        const lead = [...new Set([...(verdict ? [verdict.message] : []), answer])].map(singleLine);
        print(
          [
            [question, ...lead].join('\n'),
            steps.map(formatStep).join('\n'),
            ...findings.map(formatFinding),
          ].join('\n\n'),
        );
      },
    );
}

function formatStep(step: Step): string {
  const lines = [...step.message.split('\n'), ...(hasPlace(step) ? [formatPlace(step)] : [])];
  return `  ${marks[step.status]} ${step.step.padEnd(10)} ${lines.join(`\n${' '.repeat(15)}`)}`;
}
