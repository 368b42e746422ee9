import { dependent, JOSDK_4, reconciler, ruleTests, workflow } from '../../bed/java-source';

const annotation = '@KubernetesDependent(informer = @Informer(labelSelector = "app=web"))';
const family = (onBase: string, onSubclass = '') =>
  `${reconciler({ annotation: workflow('type = Html.class') })}
${onBase} abstract class Base<R extends HasMetadata> extends CRUDKubernetesDependentResource<R, WebPage> {}
${onSubclass}
class «Html» extends Base<ConfigMap> {}`;

ruleTests('annotation-not-inherited', {
  valid: {
    'a workflow that plain JOSDK inherits':
      `${workflow('type = Html.class')} abstract class Base implements Reconciler<WebPage> { // …\n} class Pages extends Base {}` +
      dependent(),
    'an annotation of its own': family(annotation, '@KubernetesDependent'),
    'a superclass that sets nothing': family('@KubernetesDependent'),
    'Quarkus with version 4, which reads annotations itself': {
      host: 'quarkus',
      josdk: JOSDK_4,
      compiles: false,
      code: family('@KubernetesDependent(labelSelector = "app=web")').replace(
        '@Workflow',
        '@ControllerConfiguration',
      ),
    },
  },
  invalid: {
    'a workflow on a superclass under Quarkus': {
      code:
        `${workflow('type = Html.class')} abstract class Base implements Reconciler<WebPage> { // …\n} class «Pages» extends Base {}` +
        dependent(),
      host: 'quarkus',
      severity: 'warning',
      says: /Quarkus reads @Workflow only on the reconciler's own class/,
      fixed: 'Html.class)})\nclass Pages',
    },
    'settings on the superclass': {
      code: family(annotation),
      severity: 'warning',
      says: /the one on Base does not apply to Html/,
      fixed: `${annotation}\nclass Html`,
    },
  },
});
