import { dependent, JOSDK_4, reconciler, reconciler4, ruleTests, workflow } from '../../bed/java-source';

const watching = (namespaces: string) =>
  reconciler({ annotation: `@ControllerConfiguration(informer = @Informer(namespaces = {${namespaces}}))` });
const restricted4 = (configuration: string) => ({
  josdk: JOSDK_4,
  code: reconciler4({
    annotation: '@ControllerConfiguration(namespaces = "shop")',
    sources: `"source", new InformerEventSource<>(${configuration}.build(), context)`,
  }),
});

ruleTests('namespace-config-conflict', {
  valid: {
    'a sentinel alone': watching('Constants.WATCH_CURRENT_NAMESPACE'),
    'several namespaces': watching('"shop", "audit"'),
    'a version 4 informer whose namespaces are set later': restricted4(
      'InformerConfiguration.from(Secret.class).withNamespaces("audit")',
    ),
    'a version 4 informer of a cluster-scoped kind': restricted4(
      'InformerConfiguration.from(ClusterRole.class)',
    ),
  },
  invalid: {
    'a sentinel among namespaces': {
      code: watching('"shop", «Constants.WATCH_ALL_NAMESPACES»'),
      says: /JOSDK_ALL_NAMESPACES must stand alone, but it is listed with "shop"/,
    },
    "a dependent's namespace listed twice": {
      code:
        reconciler({ annotation: workflow('type = Html.class') }) +
        dependent({
          annotation: '@KubernetesDependent(informer = @Informer(namespaces = {"shop", «"shop"»}))',
        }),
      says: /"shop" is listed twice/,
    },
    'a version 4 informer without the context': {
      ...restricted4('«InformerConfiguration.from(Secret.class)»'),
      severity: 'warning',
      says: /watches only "shop", but without the context/,
      fixed: 'from(Secret.class, context)',
    },
  },
});
