import { condition, dependent, reconciler4, ruleTests, workflow4 } from '../../bed/java-source';

const activated = (base: string) =>
  reconciler4({ annotation: workflow4('type = Html.class, activationCondition = «IsOn.class»') }) +
  dependent({ base }) +
  condition('true');
const deleter = activated('CRUDNoGCKubernetesDependentResource');

ruleTests('activation-breaks-cleanup', {
  valid: {
    'the release with the fix': { josdk: '4.7.1', compiles: false, code: deleter },
    'an unknown release': { josdk: null, compiles: false, code: deleter },
    'a garbage-collected dependent': { josdk: '4.6.1', code: activated('CRUDKubernetesDependentResource') },
  },
  invalid: {
    'a deleter on the first release with activation': {
      josdk: '4.6.0',
      compiles: false,
      code: deleter,
      says: /JOSDK 4.6.0 registers the event source of Html only during a reconcile/,
    },
    'a deleter on the last release without the fix': {
      josdk: '4.7.0',
      compiles: false,
      code: deleter,
      says: /Upgrade to JOSDK 4.7.1/,
    },
  },
});
