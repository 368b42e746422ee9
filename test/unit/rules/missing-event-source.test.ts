import { condition, dependent, informer, reconciler, ruleTests, workflow } from '../../bed/java-source';

const maps = informer('ConfigMap', '.withName("maps")');
const borrowing = (attributes: string, sources = maps) =>
  reconciler({ annotation: workflow(`type = Html.class, ${attributes}`), sources }) + dependent();
const lookup = 'context.«getSecondaryResource(Secret.class)»;';
const standalone = {
  members: 'private final Html html = new Html();',
  reconcile: '«html.reconcile(primary, context)»;',
};

ruleTests('missing-event-source', {
  valid: {
    'a caught lookup in code that also serves a controller with the source':
      reconciler({ reconcile: 'Reader.read(context);' }) +
      reconciler({ reconcile: 'Reader.read(context);', sources: informer('Secret') }).replace(
        'Shop',
        'Other',
      ) +
      `class Reader { static void read(Context<WebPage> context) { try { ${lookup} } catch (IllegalArgumentException e) {} } }`,
    "another dependent's source":
      reconciler({
        annotation: workflow(
          'name = "a", type = Html.class',
          'name = "b", type = Html.class, useEventSourceWithName = "a"',
        ),
      }) + dependent(),
    'a dynamic name': borrowing(
      'useEventSourceWithName = "other"',
      informer('ConfigMap', '.withName(System.getenv("NAME"))'),
    ),
    'sources from unseen code': {
      code: reconciler({ sources: 'Library.sources(context)', reconcile: lookup }),
      compiles: false,
    },
    'a lookup that a dependent with its own reconcile never makes':
      reconciler({ annotation: workflow('type = Html.class') }) +
      dependent({
        members: `public io.javaoperatorsdk.operator.api.reconciler.dependent.ReconcileResult<ConfigMap> reconcile(WebPage page, Context<WebPage> context) { return null; }
          public Optional<ConfigMap> getSecondaryResource(WebPage page, Context<WebPage> context) { ${lookup} return Optional.empty(); }`,
      }),
    'dynamic registration': reconciler({
      reconcile: `context.eventSourceRetriever().dynamicallyRegisterEventSource(later); ${lookup}`,
      members: 'EventSource<Secret, WebPage> later;',
    }),
    'the source of a dependent with an activation condition':
      reconciler({
        annotation: workflow('type = Html.class, activationCondition = IsOn.class'),
        reconcile: 'context.getSecondaryResource(ConfigMap.class);',
      }) +
      dependent() +
      condition('true'),
    'a standalone dependent whose source is registered':
      reconciler({ ...standalone, sources: 'html.initEventSource(context)' }) + dependent(),
    'a wrapper around another reconciler':
      reconciler({ sources: informer('Secret'), reconcile: lookup }) +
      'class Wrapper implements Reconciler<WebPage> { private final ShopReconciler inner = new ShopReconciler(); public UpdateControl<WebPage> reconcile(WebPage p, Context<WebPage> c) { return inner.reconcile(p, c); } }',
    'a lookup on a path that this reconciler never takes': reconciler({
      reconcile: 'read(context, false);',
      members: `void read(Context<WebPage> context, boolean secure) { if (secure) ${lookup} }`,
    }),
  },
  invalid: {
    'a lookup beside the dynamic registration of another type': {
      code: reconciler({
        reconcile: `var start = context.eventSourceRetriever().eventSourceContextForDynamicRegistration();
          context.eventSourceRetriever().dynamicallyRegisterEventSource(${maps.replace(/context\)$/, 'start)')});
          context.getSecondaryResource(ConfigMap.class); ${lookup}`,
      }),
      says: /no event source for Secret/,
    },
    'a lookup in a reconciler that is also a Runnable': {
      code: reconciler({ members: 'public void run() {}', reconcile: lookup }).replace(
        'Reconciler<WebPage>',
        '$&, Runnable',
      ),
      says: /no event source for Secret/,
    },
    'a lookup whose failure is caught': {
      code: reconciler({ reconcile: `try { ${lookup} } catch (IllegalArgumentException e) {}` }),
      severity: 'warning',
      says: /The catch around it only hides that/,
    },
    'a misspelt shared source': {
      code: borrowing('useEventSourceWithName = "«map»"'),
      says: /no ConfigMap source of that name.* Did you mean "maps"/,
      fixed: 'useEventSourceWithName = "maps"',
    },
    'a shared source of another type': {
      code: borrowing('useEventSourceWithName = "«maps»"', informer('Secret', '.withName("maps")')),
      says: /Register a ConfigMap source/,
    },
    'a shared source with an activation condition': {
      code:
        borrowing('useEventSourceWithName = "«maps»", activationCondition = IsOn.class') + condition('true'),
      says: /does not resolve useEventSourceWithName/,
    },
    'a lookup in an override of a dependent': {
      code:
        reconciler({ annotation: workflow('type = Html.class') }) +
        dependent({ members: `public void delete(WebPage page, Context<WebPage> context) { ${lookup} }` }),
      says: /no event source for Secret/,
    },
    'a lookup without a source': {
      code: reconciler({ sources: maps, reconcile: lookup }),
      says: /no event source for Secret, so this lookup will throw/,
    },
    'a plural lookup in a helper class': {
      code:
        reconciler({ reconcile: 'new Reader(context).read();' }) +
        'record Reader(Context<WebPage> context) { void read() { context.«getSecondaryResources(Secret.class)»; } }',
      says: /will always be empty/,
    },
    "a lookup by a dependent's class": {
      code:
        reconciler({
          annotation: workflow('type = Html.class'),
          reconcile: 'context.«getSecondaryResource(Html.class)»;',
        }) + dependent(),
      says: /Pass the class of the resource, ConfigMap/,
    },
    'a misspelt name in a lookup': {
      code: reconciler({
        sources: maps,
        reconcile: 'context.getSecondaryResource(ConfigMap.class, "«mpas»");',
      }),
      says: /named "mpas"/,
      fixed: 'ConfigMap.class, "maps"',
    },
    'a standalone dependent whose source is not registered': {
      code: reconciler(standalone) + dependent(),
      says: /reconciles Html but never registers its event source/,
    },
  },
});
