import { kindOf, nodesOf, subjectOf } from '../../model/operator/topology';
import { listOf, simpleName } from '../../model/wording';
import type { WorkflowNode } from '../../protocol/state';
import type { LiveRule } from '../engine/live/evidence';
import { keysOf, type Throw } from '../engine/live/failures';
import { missingSources, typeWanted } from '../missing-event-source/throws';

export const live: LiveRule = {
  async *check(evidence) {
    for (const group of await missingSources(evidence)) {
      const [first] = group;
      const node = unregisteredInCleanup(first);
      if (!node) continue;
      const version = evidence.state.framework?.version ?? '';
      const advice = /^4\.(6\.|7\.0)|^$/.test(version)
        ? 'Upgrade to JOSDK 4.7.1 or later, which registers it for cleanup too.'
        : 'Do not look this type up during cleanup unless the dependent is active.';
      yield {
        severity: 'error',
        message: `Cleanup of ${kindOf(first.controller)} ${listOf(keysOf(group))} fails, so its finalizer stays. ${simpleName(node.name)} has an activation condition, so its event source exists only once a reconcile has activated it, and none has. ${advice}`,
        subject: {
          ...subjectOf(first.controller, undefined, node.name),
          part: 'activation',
          primaries: keysOf(group),
        },
      };
    }
  },
};

/** The dependent with an activation condition whose source a cleanup needed. */
export function unregisteredInCleanup(found: Throw): WorkflowNode | undefined {
  if (!found.primary.deletionTimestamp || found.run?.kind === 'reconcile') return undefined;
  const gated = nodesOf(found.controller).filter(({ conditions }) => conditions.activation);
  const wanted = typeWanted(found);
  const candidates = wanted === undefined ? gated : gated.filter(({ type }) => !type || type.kind === wanted);
  return (
    candidates.find(({ name }) => name === found.node) ?? (wanted === undefined ? undefined : candidates[0])
  );
}
