import { condition, dependent, reconciler, ruleTests, workflow } from '../../bed/java-source';

const guarded = (attribute: string, outcome: string) =>
  reconciler({ annotation: workflow(`type = Html.class, ${attribute} = «IsOn.class»`) }) +
  dependent() +
  condition(outcome);

ruleTests('activation-depends-on-primary', {
  valid: {
    'a fact about the cluster': guarded(
      'activationCondition',
      'context.getClient().hasApiGroup("route.openshift.io", true)',
    ),
    'a precondition that reads the primary': guarded('reconcilePrecondition', 'primary.getSpec().exposed()'),
    'a primary that is only logged': guarded('activationCondition', 'Boolean.getBoolean("on")').replace(
      'return Boolean',
      'System.out.println(primary.getMetadata()); $&',
    ),
  },
  invalid: {
    'a field of the spec': {
      code: guarded('activationCondition', 'primary.getSpec().exposed()'),
      severity: 'warning',
      says: /activation condition of Html reads the WebPage/,
    },
    'a lambda in a builder': {
      code:
        reconciler({
          members: `ShopReconciler() {
          Condition<ConfigMap, WebPage> exposed = (dependent, page, context) -> page.getSpec().exposed();
          new WorkflowBuilder<WebPage>().addDependentResourceAndConfigure(new Html()).withActivationCondition(«exposed»).build();
        }`,
        }) + dependent(),
      severity: 'warning',
      says: /stop the informer/,
    },
  },
});
