import {
  dependent,
  informer,
  JOSDK_4,
  reconciler,
  reconciler4,
  ruleTests,
  workflow,
  workflow4,
} from '../../bed/java-source';

const built =
  'ShopReconciler() { new WorkflowBuilder<WebPage>().addDependentResource(new Html()).addDependentResource(«new Html()»).build(); }';
const informer4 = (type: string) =>
  `new InformerEventSource<>(InformerConfiguration.from(${type}.class, context).build(), context)`;

ruleTests('duplicate-name', {
  valid: {
    'one class under two names':
      reconciler({ annotation: workflow('name = "a", type = Html.class', 'name = "b", type = Html.class') }) +
      dependent(),
    'one name on exclusive paths': reconciler({
      sources: `Boolean.getBoolean("x") ? ${informer('Secret', '.withName("a")')} : ${informer('Service', '.withName("a")')}`,
    }),
    'one name for two types in version 4': {
      josdk: JOSDK_4,
      code:
        reconciler4({
          annotation: workflow4('name = "a", type = Html.class'),
          sources: `"a", ${informer4('Secret')}`,
        }) + dependent(),
    },
  },
  invalid: {
    'two dependents of one name': {
      code:
        reconciler({
          annotation: workflow('name = "a", type = Html.class', 'name = "«a»", type = Html.class'),
        }) + dependent(),
      says: /Two dependents of ShopReconciler are named "a"/,
    },
    'one class twice without a name': {
      code: reconciler({ annotation: workflow('type = Html.class', 'type = «Html.class»') }) + dependent(),
      says: /Html is listed twice without a name/,
    },
    'one class twice in a builder': {
      code: reconciler({ members: built }) + dependent(),
      says: /silently replaces the earlier/,
    },
    'two sources of one name': {
      code: reconciler({
        sources: `${informer('Secret', '.withName("a")')}, ${informer('Service', '.withName("«a»")')}`,
      }),
      says: /Two event sources of ShopReconciler are named "a"/,
    },
  },
});
