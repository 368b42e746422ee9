import {
  bulkDependent,
  condition,
  dependent,
  informer,
  JOSDK_4,
  OWN_NAMESPACE,
  reconciler,
  reconciler4,
  ruleTests,
  workflow,
  workflow4,
} from '../../bed/java-source';

const sources = `${informer('Secret', '.withName("tls")')}, ${informer('Secret', '.withName("login")')}`;
const pair = workflow4('name = "html", type = Html.class', 'name = "css", type = Css.class');
const discriminated =
  dependent({ name: 'Css', annotation: '@KubernetesDependent(resourceDiscriminator = First.class)' }) +
  'class First implements ResourceDiscriminator<ConfigMap, WebPage> { public Optional<ConfigMap> distinguish(Class<ConfigMap> type, WebPage page, Context<WebPage> context) { return Optional.empty(); } }';
const undiscriminated = reconciler4({ annotation: pair }) + dependent({ name: '«Html»' }) + discriminated;

ruleTests('ambiguous-secondary', {
  valid: {
    'a target with the desired name':
      reconciler({ annotation: workflow('type = Html.class') }) +
      dependent({
        metadata: `.withName(primary.getMetadata().getName() + "-html")${OWN_NAMESPACE}`,
        members:
          'protected ResourceID «targetSecondaryResourceID»(WebPage page, Context<WebPage> context) { return new ResourceID(page.getMetadata().getName() + "-html", page.getMetadata().getNamespace()); }',
      }),
    'a name': reconciler({ sources, reconcile: 'context.getSecondaryResource(Secret.class, "tls");' }),
    'a plural lookup': reconciler({ sources, reconcile: 'context.getSecondaryResources(Secret.class);' }),
    'two dependents of one type in version 5':
      reconciler({ annotation: pair.replace('@ControllerConfiguration', '@Workflow') }) +
      dependent() +
      dependent({ name: 'Css' }),
    'an overridden lookup in version 4': {
      josdk: JOSDK_4,
      code:
        reconciler4({ annotation: pair }) +
        discriminated +
        dependent({
          members:
            'public Optional<ConfigMap> getSecondaryResource(WebPage page, Context<WebPage> context) { return Optional.empty(); }',
        }),
    },
    'two dependents of one type before 4.1': { josdk: '4.0.3', compiles: false, code: undiscriminated },
    'two dependents of one type under a starter of unknown age': {
      josdk: null,
      host: 'quarkus',
      compiles: false,
      code: reconciler4({ annotation: pair }) + dependent() + dependent({ name: 'Css' }),
    },
  },
  invalid: {
    'a target with another name than the desired one': {
      code:
        reconciler({ annotation: workflow('type = Html.class') }) +
        dependent({
          metadata: `.withName(primary.getMetadata().getName() + "-html")${OWN_NAMESPACE}`,
          members:
            'protected ResourceID «targetSecondaryResourceID»(WebPage page, Context<WebPage> context) { return new ResourceID(page.getMetadata().getName() + "-page", page.getMetadata().getNamespace()); }',
        }),
      severity: 'warning',
      says: /creates the ConfigMap "example-html", but this looks for "example-page"/,
    },
    'a lookup with two dependents whose sources overlap': {
      code:
        reconciler({
          annotation: pair.replace('@ControllerConfiguration', '@Workflow'),
          reconcile: 'context.«getSecondaryResource(ConfigMap.class)»;',
        }) +
        dependent() +
        dependent({ name: 'Css' }),
      says: /pick the object by its name/,
    },
    'a lookup with two sources': {
      code: reconciler({ sources, reconcile: 'context.«getSecondaryResource(Secret.class)»;' }),
      says: /2 event sources for Secret.*"tls" or "login"/,
    },
    "a singular lookup of a bulk dependent's type": {
      code:
        reconciler({
          annotation: workflow('type = Pages.class'),
          reconcile: 'context.«getSecondaryResource(ConfigMap.class)»;',
        }) + bulkDependent('ConfigMap'),
      severity: 'warning',
      says: /Pages makes any number of ConfigMap objects/,
    },
    'a version 4 dependent without a discriminator': {
      josdk: JOSDK_4,
      code: undiscriminated,
      says: /Html looks its ConfigMap up by type alone/,
    },
    'activations that may be exclusive': {
      josdk: JOSDK_4,
      code:
        undiscriminated.replace(/type = \w+.class/g, '$&, activationCondition = IsOn.class') +
        condition('true'),
      severity: 'warning',
      says: /whenever two are active/,
    },
  },
});
