import type { CodeRef } from '../../protocol/common';
import type { NodeResult } from '../../protocol/primaries';
import type { ConditionKind, WorkflowNode } from '../../protocol/state';
import { quote, simpleName } from '../wording';

export const conditionNames: Record<ConditionKind, string> = {
  activation: 'activation condition',
  precondition: 'reconcile precondition',
  ready: 'ready postcondition',
  delete: 'delete postcondition',
};

/** The condition that a run found false for a node, as in `its ready postcondition WebReady is false`. */
export function falseCondition(
  { conditions, details }: NodeResult,
  node: WorkflowNode | undefined,
): { words: string; code?: CodeRef } | undefined {
  const kind = (['delete', 'ready', 'precondition', 'activation'] as const).find(
    (each) => conditions[each] === false,
  );
  if (!kind) return undefined;
  const code = node?.conditions[kind];
  const name = code?.className ? ` ${simpleName(code.className.replace(/\$\$.*/, ''))}` : '';
  const detail = details?.[kind];
  return {
    words: `its ${conditionNames[kind]}${name} is false${detail ? `, and says ${quote(detail)}` : ''}`,
    code,
  };
}
