import { bulkDependent, informer, reconciler, ruleTests, workflow } from '../../bed/java-source';

const route = (annotation: string, members = '') =>
  `@Group("shop.example.com") @Version("v1")\n${annotation}\nclass Link extends CustomResource<String, Void> implements Namespaced { ${members} }`;
const plural = reconciler({
  sources: informer('Link'),
  reconcile: 'context.getSecondaryResources(Link.class);',
});
const comparing = (getter: string) =>
  `public boolean «equals»(Object o) { return o instanceof Link other && Objects.equals(${getter}, other.${getter}); }`;
const strimzi = (version: string) => ({
  compiles: false as const,
  versions: { 'io.strimzi:api': version },
  code:
    'import io.strimzi.api.kafka.model.connector.KafkaConnector;\n' +
    reconciler({ annotation: workflow('type = Pages.class') }) +
    bulkDependent('KafkaConnector').replace('Pages', '«$&»'),
});

ruleTests('equals-ignores-identity', {
  valid: {
    'the inherited equals': plural + route(''),
    callSuper: plural + route('@Data @EqualsAndHashCode(callSuper = true)'),
    'callSuper in lombok.config': {
      code: plural + route('@Data'),
      files: { 'lombok.config': 'lombok.equalsAndHashCode.callSuper = CALL\n' },
    },
    'a comparison of the uid': plural + route('', comparing('getMetadata().getUid()')),
    'a Strimzi with the fix': strimzi('0.41.0'),
  },
  invalid: {
    '@EqualsAndHashCode with a plural lookup': {
      code: plural + route('«@EqualsAndHashCode»'),
      says: /equals of Link ignores the name and the namespace/,
      fixed: '@EqualsAndHashCode(callSuper = true)',
    },
    'callSuper = false': {
      code: plural + route('«@EqualsAndHashCode(callSuper = false)»'),
      says: /callSuper = true/,
      fixed: 'callSuper = true',
    },
    '@Data without a plural lookup': {
      code: reconciler({ sources: informer('Link') }) + route('«@Data»'),
      severity: 'warning',
      says: /on Link/,
      fixed: '@Data\n@EqualsAndHashCode(callSuper = true)',
    },
    'a comparison of the spec alone': {
      code: plural + route('', comparing('getSpec()')),
      says: /Remove equals and hashCode from Link/,
    },
    'a bulk dependent of an old Strimzi': {
      ...strimzi('0.40.0'),
      says: /fail with 409. Upgrade io.strimzi:api from 0.40.0 to 0.41.0/,
    },
  },
});
