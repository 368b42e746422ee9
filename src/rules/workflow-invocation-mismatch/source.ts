import { nameOf } from '../../model/wiring-subjects';
import { controllerRule, type SourceRule } from '../engine/source/common';

export const source: SourceRule = controllerRule('workflow-invocation-mismatch', function* (controller) {
  for (const { invocation, location } of controller.workflows) {
    if (!invocation) continue;
    const { explicit, calls, callsComplete, enable } = invocation;
    for (const call of explicit ? [] : calls) {
      yield {
        severity: 'error',
        message:
          `${nameOf(controller)} calls reconcileManagedWorkflow(), but JOSDK runs its workflow by itself, so the call ` +
          'will throw in every reconcile. Set explicitInvocation = true on @Workflow, or remove the call.',
        location: call,
        related: [[location, 'The workflow is declared here.']],
        fixes: [enable],
      };
    }
    if (explicit && calls.length === 0 && callsComplete) {
      yield {
        severity: 'warning',
        message:
          `The workflow of ${nameOf(controller)} waits to be invoked, but nothing calls reconcileManagedWorkflow(), so ` +
          'its dependents will never be reconciled. Call it in reconcile, or remove explicitInvocation.',
        location: explicit,
      };
    }
  }
});
