import { dependent, OWN_NAMESPACE, reconciler, ruleTests, workflow } from '../../bed/java-source';

const call = 'context.managedWorkflowAndDependentResourceContext().«reconcileManagedWorkflow»();';
const implicit = workflow('type = Html.class');
const explicit = implicit.replace('(', '(«explicitInvocation = true», ');

ruleTests('workflow-invocation-mismatch', {
  valid: {
    'a standalone Deleter that cleanup runs':
      reconciler({
        members:
          'Html html = «new Html()»; public DeleteControl cleanup(WebPage page, Context<WebPage> context) { html.delete(page, context); return DeleteControl.defaultDelete(); }',
        sources: 'html.initEventSource(context)',
        reconcile: 'html.reconcile(primary, context);',
      }).replace('Reconciler<WebPage>', '$&, Cleaner<WebPage>') +
      dependent({ base: 'CRUDNoGCKubernetesDependentResource', metadata: OWN_NAMESPACE }),
    'a call in a helper':
      reconciler({
        annotation: explicit,
        reconcile: 'run(context);',
        members: `void run(Context<WebPage> context) { ${call} }`,
      }) + dependent(),
    'a context that goes to unseen code': {
      code: reconciler({ annotation: explicit, reconcile: 'Library.run(context);' }) + dependent(),
      compiles: false,
    },
  },
  invalid: {
    'a standalone Deleter that cleanup leaves out': {
      code:
        reconciler({
          members:
            'Html html = «new Html()»; public DeleteControl cleanup(WebPage page, Context<WebPage> context) {  return DeleteControl.defaultDelete(); }',
          sources: 'html.initEventSource(context)',
          reconcile: 'html.reconcile(primary, context);',
        }).replace('Reconciler<WebPage>', '$&, Cleaner<WebPage>') +
        dependent({ base: 'CRUDNoGCKubernetesDependentResource', metadata: OWN_NAMESPACE }),
      severity: 'warning',
      says: /never calls its delete\(\)/,
    },
    'a call without the flag': {
      code: reconciler({ annotation: implicit, reconcile: call }) + dependent(),
      says: /will throw in every reconcile/,
      fixed: 'explicitInvocation = true)',
    },
    'the flag without a call': {
      code: reconciler({ annotation: explicit }) + dependent(),
      severity: 'warning',
      says: /nothing calls reconcileManagedWorkflow/,
    },
  },
});
