import type { Command } from 'commander';
import type { Step } from '../../explain';
import type { Location } from '../../model/location';
import { exitCodeOf, findingToJson, formatFinding, formatPlace, placeToJson } from '../findings';
import { type Format, formatOption, print, printJson } from '../output';
import { projectOption, targetCommand, type TargetOptions, withTarget } from '../target';

interface Options extends TargetOptions {
  format: Format;
  namespace?: string;
  controller?: string;
  source?: string;
  project?: string;
}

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
    .action(explain);
}

async function explain(
  target: string,
  primaryText: string,
  secondaryText: string | undefined,
  options: Options,
): Promise<void> {
  const { explainReconcile, explainSecondary, isBroken, parseReference } = await import('../../explain');
  const { diagnoseOnce, openProject } = await import('../diagnosis');
  const { connectCluster } = await import('../../cluster');
  const read = (text: string) => {
    const reference = parseReference(text);
    return { ...reference, namespace: reference.namespace ?? options.namespace };
  };
  const question = { primary: read(primaryText), controller: options.controller, source: options.source };
  const secondary = secondaryText === undefined ? undefined : read(secondaryText);
  const project = await openProject(options.project);

  await withTarget(target, options, async (reader) => {
    const link = await connectCluster(reader, options);
    // The chain checks its one object against the cluster, so whole caches need not be compared.
    const { findings: live } = await diagnoseOnce(reader, { reason: 'Not needed.' });
    const evidence = { link, findings: live };
    const answer = await (secondary
      ? explainSecondary(reader, { ...question, secondary }, evidence)
      : explainReconcile(reader, question, evidence));
    const findings = (await project?.place(answer.findings)) ?? answer.findings;
    const places = await Promise.all(
      answer.steps.map(async ({ subject }) => subject && project?.locate(subject)),
    );
    process.exitCode = isBroken(answer.steps) ? 1 : exitCodeOf(findings);
    if (options.format === 'json') {
      const steps = answer.steps.map(({ step, status, message, rule }, index) => ({
        step,
        status,
        message,
        rule,
        ...(places[index] && placeToJson(places[index])),
      }));
      printJson({ question: answer.question, steps, findings: findings.map(findingToJson) });
    } else {
      const steps = answer.steps.map((step, index) => formatStep(step, places[index]));
      print([[answer.question, ...steps].join('\n'), ...findings.map(formatFinding)].join('\n\n'));
    }
  });
}

function formatStep({ step, status, message }: Step, place: Location | undefined): string {
  const lines = [...message.split('\n'), ...(place ? [formatPlace(place)] : [])];
  return `  ${marks[status]} ${step.padEnd(10)} ${lines.join(`\n${' '.repeat(15)}`)}`;
}
