import { reconciler, ruleTests, workflow } from '../../bed/java-source';

const annotation = '@KubernetesDependent(informer = @Informer(labelSelector = "app=web"))';
const family = (onBase: string, onSubclass = '') =>
  `${reconciler({ annotation: workflow('type = Html.class') })}
${onBase} abstract class Base<R extends HasMetadata> extends CRUDKubernetesDependentResource<R, WebPage> {}
${onSubclass}
class «Html» extends Base<ConfigMap> {}`;

ruleTests('annotation-not-inherited', {
  valid: {
    'an annotation of its own': family(annotation, '@KubernetesDependent'),
    'a superclass that sets nothing': family('@KubernetesDependent'),
    'Quarkus, which reads annotations itself': { host: 'quarkus', code: family(annotation) },
  },
  invalid: {
    'settings on the superclass': {
      code: family(annotation),
      severity: 'warning',
      says: /the one on Base does not apply to Html/,
      fixed: `${annotation}\nclass Html`,
    },
  },
});
