import { dependent, reconciler, ruleTests, workflow } from '../../bed/java-source';

const dependents = dependent() + dependent({ name: 'Server', type: 'Deployment' });
const depending = (name: string, first = 'name = "html", type = Html.class') =>
  reconciler({ annotation: workflow(first, `type = Server.class, dependsOn = ${name}`) }) + dependents;
const built = (calls: string) =>
  reconciler({
    members: `ShopReconciler() { var html = new Html(); var server = new Server(); new WorkflowBuilder<WebPage>()${calls}.build(); }`,
  }) + dependents;

ruleTests('unknown-dependency', {
  valid: {
    'a default name': depending('"example.Html"', 'type = Html.class'),
    'a name that is about to be typed': depending('""'),
    'a workflow with a name that cannot be resolved': {
      code: depending('"html"', 'name = Library.NAME, type = Html.class'),
      compiles: false,
    },
    'a builder in order': built(
      '.addDependentResource(html).addDependentResourceAndConfigure(server).dependsOn(html)',
    ),
  },
  invalid: {
    'a misspelt name': {
      code: depending('{"«htlm»"}'),
      says: /Server depends on "htlm", but ShopReconciler has no dependent of that name.* Did you mean "html"\?/,
      fixed: 'dependsOn = {"html"}',
    },
    'a constant with another value': {
      code: depending('«Names.PAGE»') + 'interface Names { String PAGE = "web" + "-page"; }',
      says: /Use "html"\./,
      fixed: 'dependsOn = "html"',
    },
    'a dependent that a builder gets later': {
      code: built('.addDependentResourceAndConfigure(server).dependsOn(«html»).addDependentResource(html)'),
      says: /Server depends on Html, which the builder does not hold yet/,
    },
  },
});
