import * as z from 'zod';
import { isBroken, parseReference, type Reference } from '../explain';
import { diagnoseOnce } from './diagnosis';
import { answer } from './explanation';
import { FindingJson, findingToJson, PlaceJson, placeToJson } from './findings';
import { ProjectRequest, withProject } from './open-project';
import { sourcesNamed } from './sources';
import { type Caller, TargetRequest, withTarget } from './target';
import { VerdictJson, verdictToJson } from './verdicts';

export const ExplainRequest = TargetRequest.extend({
  ...ProjectRequest.shape,
  primary: z.string().describe('Kind/name or Kind/namespace/name.'),
  secondary: z
    .string()
    .optional()
    .describe('Likewise. Without it, why the primary did or did not reconcile.'),
  namespace: z.string().optional().describe('For each of the two that names none.'),
  controller: z.string().optional().describe("When several reconcile the primary's kind."),
  source: z.string().optional().describe('Only this event source.'),
});
export type ExplainRequest = z.infer<typeof ExplainRequest>;

export const ExplainResult = z.object({
  question: z.string(),
  verdict: VerdictJson.optional().describe('Of the primary, when the operator knows it.'),
  answer: z.string().describe('Yes, or the reason.'),
  steps: z
    .array(
      z.object({
        step: z.string(),
        status: z.enum(['ok', 'broken', 'notChecked', 'note']),
        message: z.string(),
        rule: z.string().optional(),
        ...PlaceJson.partial().shape,
      }),
    )
    .describe('In the order in which an object passes them.'),
  stopped: z.boolean().describe('The steps ended early: something is broken, or the answer is no.'),
  findings: z.array(FindingJson),
});
export type ExplainResult = z.infer<typeof ExplainResult>;

/** Why a primary can't see an object, or why it did or did not reconcile. */
export async function explain(request: ExplainRequest, caller: Caller = {}): Promise<ExplainResult> {
  const read = (text: string): Reference => {
    const reference = parseReference(text);
    return { ...reference, namespace: reference.namespace ?? request.namespace };
  };
  const objects = {
    primary: read(request.primary),
    ...(request.secondary !== undefined && { secondary: read(request.secondary) }),
  };
  const {
    steps,
    findings,
    question,
    verdict,
    answer: inBrief,
  } = await withProject(request, (project) =>
    withTarget(request, caller, async (operator) => {
      const { reader } = operator;
      const named = request.source
        ? sourcesNamed((await reader.read('state', {})).sources, request.source)
        : [];
      const source = named.length === 1 ? named[0]!.id : (named[0]?.name ?? request.source);
      // The chain checks its one object against the cluster, so whole caches need not be compared.
      const findingsNow = async () => (await diagnoseOnce(reader, { signal: caller.signal })).findings;
      return answer(operator, { ...objects, controller: request.controller, source }, project, findingsNow);
    }),
  );
  return {
    question,
    verdict: verdict && verdictToJson(verdict),
    answer: inBrief,
    steps: steps.map(({ step, status, message, rule, location }) => ({
      step,
      status,
      message,
      rule,
      ...(location && placeToJson(location)),
    })),
    stopped: isBroken(steps),
    findings: findings.map(findingToJson),
  };
}
