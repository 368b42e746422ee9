import * as z from 'zod';
import { parseKey } from '../model/keys';
import { kindOf } from '../model/operator/topology';
import { type Judged, type Verdict, VERDICT_STATES } from '../model/operator/verdict';
import { CodeRef, Time } from '../protocol/common';
import { PlaceJson } from './findings';

export const VerdictJson = z.object({
  state: z.enum(VERDICT_STATES),
  message: z.string().describe('A sentence that names the primary, and says why and since when.'),
  summary: z.string().describe('A few words, the state first.'),
  since: Time.optional(),
  node: z.string().optional().describe('The workflow node that fails or holds it up.'),
  code: CodeRef.optional().describe("The nearest line of the operator's own code."),
  ...PlaceJson.partial().shape,
});
export type VerdictJson = z.infer<typeof VerdictJson>;

export const PrimaryName = z.object({
  controller: z.string(),
  kind: z.string(),
  namespace: z.string().optional(),
  name: z.string(),
});

export const PrimaryJson = PrimaryName.extend(VerdictJson.shape);
export type PrimaryJson = z.infer<typeof PrimaryJson>;

export function verdictToJson({ state, message, summary, since, node, code }: Verdict): VerdictJson {
  return { state, message, summary, since, node, code };
}

export function nameOf({ controller, primary }: Judged): z.infer<typeof PrimaryName> {
  return { controller: controller.name, kind: kindOf(controller), ...parseKey(primary.key) };
}

export function primaryToJson(judged: Judged): PrimaryJson {
  return { ...nameOf(judged), ...verdictToJson(judged.verdict) };
}
