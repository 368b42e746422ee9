import type { Reader } from '../live/session';
import { readVerdicts } from '../live/verdicts';
import { frameworkOf } from '../model/frameworks';
import { keyOf, parseKey } from '../model/keys';
import { namesType, spelledOut } from '../model/kinds';
import { primarySourceOf } from '../model/operator/topology';
import { listOf } from '../model/wording';
import type { Controller, Source, State } from '../protocol/state';
import { deliveryLinks } from './delivery-links';
import {
  broken,
  type Evidence,
  type Explanation,
  findingsBehind,
  follow,
  isBroken,
  type Step,
} from './explanation';
import { inquire } from './inquiry';
import { mappingLinks } from './mapping-links';
import { controllerFor, type Reference, resolveKey, resolveKind } from './references';

export interface SecondaryQuestion {
  primary: Reference;
  secondary: Reference;
  /** Needed when several controllers reconcile the primary's kind. */
  controller?: string;
  /** The name or id of one source. Without it, the source that brings the object furthest is shown. */
  source?: string;
}

/** Why can't this primary see that object? */
export async function explainSecondary(
  reader: Reader,
  question: SecondaryQuestion,
  given: Evidence,
): Promise<Explanation> {
  const evidence = { ...given, verdicts: given.verdicts ?? (await readVerdicts(reader)) };
  const { state } = evidence.verdicts;
  const controller = controllerFor(
    state,
    await resolveKind(question.primary.kind, state, evidence.link),
    question.controller,
  );
  const primarySource = primarySourceOf(state, controller);
  const primary = primarySource
    ? await resolveKey(reader, evidence.link, primarySource, question.primary)
    : keyOf(question.primary);
  const verdict = (await evidence.verdicts.of(controller, primary))?.verdict;
  const answer = (kind: string, key: string, steps: Step[]): Explanation => ({
    question: `Why can't ${controller.type?.kind ?? question.primary.kind} ${primary} see ${kind} ${key}?`,
    verdict,
    answer: conclude(steps),
    steps,
    findings: findingsBehind(steps, evidence.findings),
  });

  if (primarySource && !(await reader.read('object', { source: primarySource.id, key: primary })).summary) {
    throw new Error(
      `${controller.name} has no primary ${primary} in its cache. Ask why it is not reconciled instead.`,
    );
  }
  const answers: { source: Source; explanation: Explanation }[] = [];
  const kind = await resolveKind(question.secondary.kind, state, evidence.link);
  for (const source of sourcesFor(state, controller, kind, question.source)) {
    const key = await resolveKey(
      reader,
      evidence.link,
      source,
      question.secondary,
      parseKey(primary).namespace,
    );
    const inquiry = await inquire({ ...evidence, reader, state, controller, primary, source, key });
    const steps = await follow([...deliveryLinks, ...mappingLinks], inquiry);
    answers.push({ source, explanation: answer(source.type.kind, key, steps) });
  }
  const progress = ({ steps }: Explanation) => steps.length + (isBroken(steps) ? 0 : 100);
  const [best, ...others] = answers.sort((a, b) => progress(b.explanation) - progress(a.explanation));
  if (!best)
    return answer(spelledOut(kind), keyOf(question.secondary), [
      noSource(state, controller, spelledOut(kind)),
    ]);
  if (others.length === 0) return best.explanation;
  const message = `This follows "${best.source.name}", which brings it furthest of ${answers.length} sources. Name another with --source: ${listOf(others.map(({ source }) => `"${source.name}"`))}.`;
  return {
    ...best.explanation,
    steps: [{ step: 'source', status: 'note', message }, ...best.explanation.steps],
  };
}

function conclude(steps: Step[]): string {
  const last = steps.at(-1);
  if (last && isBroken(steps)) return `It cannot. ${last.message}`;
  const passed = (id: Step['step']) => steps.find(({ step, status }) => step === id && status === 'ok');
  const lookup = passed('returned');
  if (lookup) return `It can. ${lookup.message}`;
  return `Nothing is known to be in the way: it is in the cache${passed('mapped') ? ' and is mapped to this primary' : ''}, but no lookup has been seen to return it.`;
}

function sourcesFor(
  state: State,
  controller: Controller,
  kind: string,
  wanted: string | undefined,
): Source[] {
  const ofKind = state.sources.filter(({ type }) => namesType(kind, type));
  const listened = ofKind.filter(({ id }) =>
    controller.inputs.some(({ source, role }) => source === id && role !== 'primary'),
  );
  const reachable = listened.length > 0 || frameworkOf(state).privateSources ? listened : ofKind;
  if (wanted === undefined) return reachable;
  const chosen = reachable.filter(({ id, name }) => wanted === id || wanted === name);
  if (chosen.length === 0)
    throw new Error(
      `${controller.name} has no ${kind} source named ${wanted}. It has: ${listOf(reachable.map(({ name }) => name)) || 'none'}.`,
    );
  return chosen;
}

function noSource(state: State, controller: Controller, kind: string): Step {
  const gated = controller.workflows
    ?.flatMap(({ nodes }) => nodes)
    .find(({ type, conditions }) => type && namesType(kind, type) && conditions.activation);
  const kinds = controller.inputs.flatMap(
    (input) => state.sources.find(({ id }) => id === input.source)?.type.kind ?? [],
  );
  const advice = gated
    ? `The dependent "${gated.name}" registers one only while its activation condition holds.`
    : `It watches ${[...new Set(kinds)].join(', ')}. Check the spelling, or add one.`;
  const subject = {
    controller: controller.name,
    controllerCode: controller.code,
    kind,
    node: gated?.name,
    part: gated && ('activation' as const),
  };
  return {
    step: 'source',
    ...broken(
      `${controller.name} has no event source for ${kind}. ${advice}`,
      'missing-event-source',
      subject,
    ),
  };
}
