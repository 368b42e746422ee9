import type { Reader } from '../live/session';
import { keyOf, parseKey } from '../model/keys';
import { namesType } from '../model/kinds';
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
import { controllerFor, primarySourceOf, type Reference, resolveKey } from './references';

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
  evidence: Evidence,
): Promise<Explanation> {
  const state = await reader.read('state', {});
  const controller = controllerFor(state, question.primary.kind, question.controller);
  const primarySource = primarySourceOf(state, controller);
  const primary = primarySource
    ? await resolveKey(reader, evidence.link, primarySource, question.primary)
    : keyOf(question.primary);
  const answer = (kind: string, key: string, steps: Step[]): Explanation => ({
    question: `Why can't ${controller.type?.kind ?? question.primary.kind} ${primary} see ${kind} ${key}?`,
    steps,
    findings: findingsBehind(steps, evidence.findings),
  });

  if (primarySource && !(await reader.read('object', { source: primarySource.id, key: primary })).summary) {
    throw new Error(
      `${controller.name} has no primary ${primary} in its cache. Ask why it is not reconciled instead.`,
    );
  }
  const answers: Explanation[] = [];
  for (const source of sourcesFor(state, controller, question)) {
    const key = await resolveKey(
      reader,
      evidence.link,
      source,
      question.secondary,
      parseKey(primary).namespace,
    );
    const inquiry = await inquire({ ...evidence, reader, state, controller, primary, source, key });
    answers.push(answer(source.type.kind, key, await follow([...deliveryLinks, ...mappingLinks], inquiry)));
  }
  const progress = ({ steps }: Explanation) => steps.length + (isBroken(steps) ? 0 : 100);
  const { kind } = question.secondary;
  return (
    answers.sort((a, b) => progress(b) - progress(a))[0] ??
    answer(kind, keyOf(question.secondary), [noSource(state, controller, kind)])
  );
}

function sourcesFor(
  state: State,
  controller: Controller,
  { secondary, source: wanted }: SecondaryQuestion,
): Source[] {
  const ofKind = state.sources.filter(({ type }) => namesType(secondary.kind, type));
  const listened = ofKind.filter(({ id }) =>
    controller.inputs.some(({ source, role }) => source === id && role !== 'primary'),
  );
  // JOSDK keeps each controller's sources to itself; elsewhere any informer serves a read.
  const reachable = listened.length > 0 || state.framework?.name === 'josdk' ? listened : ofKind;
  if (wanted === undefined) return reachable;
  const chosen = reachable.filter(({ id, name }) => wanted === id || wanted === name);
  if (chosen.length === 0)
    throw new Error(`${controller.name} has no ${secondary.kind} source named ${wanted}.`);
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
    : `It watches ${[...new Set(kinds)].join(', ')}. Add one, or check the spelling.`;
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
