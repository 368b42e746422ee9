import { serverSignatures } from '../model/server-signatures';
import type { Signature } from '../model/signature';
import { type Rule, STAGES } from './engine/rule';
import * as registry from './registry';

export type RuleId = (typeof registry)[keyof typeof registry]['id'];

const byId = new Map<string, Rule>(Object.values(registry).map((rule) => [rule.id, rule]));

export function isRuleId(text: string): text is RuleId {
  return byId.has(text);
}

export function ruleOf(id: RuleId): Rule {
  return byId.get(id)!;
}

/** Whether a finding of one rule may explain a finding of another. */
export function mayCause(cause: RuleId, symptom: RuleId): boolean {
  const { causes = [] } = ruleOf(symptom);
  return cause !== symptom && (causes.includes(cause) || causes.includes(ruleOf(cause).stage));
}

/** Every rule, stage by stage, and each after those that may cause it. */
export const rules: readonly Rule[] = causesFirst();

/** In the order of the ids. */
export const ruleTitles = Object.fromEntries(
  [...byId.values()].sort((a, b) => (a.id < b.id ? -1 : 1)).map(({ id, title }) => [id, title]),
) as Record<RuleId, string>;

export const knownSignatures: readonly Signature[] = [
  ...serverSignatures,
  ...rules.flatMap((rule) => rule.signatures ?? []),
];

function causesFirst(): Rule[] {
  const all = STAGES.flatMap((stage) => [...byId.values()].filter((rule) => rule.stage === stage));
  const visited = new Set<Rule>();
  const visit = (rule: Rule): Rule[] => {
    if (visited.has(rule)) return [];
    visited.add(rule);
    return [...all.filter(({ id }) => mayCause(id, rule.id)).flatMap(visit), rule];
  };
  return all.flatMap(visit);
}
