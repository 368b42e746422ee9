/** Every fault that Cacheglass names, with its title. Ids are public: never rename or remove one. */
export const ruleTitles = {
  'activation-breaks-cleanup': 'An activation condition breaks cleanup',
  'activation-depends-on-primary': 'An activation condition depends on the primary',
  'ambiguous-secondary': 'A lookup matches several sources or objects',
  'annotation-not-inherited': "A superclass's @KubernetesDependent is ignored",
  'api-call-in-mapper': 'A mapper calls the API server',
  'cache-out-of-date': 'A cache differs from the cluster',
  'cache-read-before-start': 'A cache is read before it starts',
  'callback-type-mismatch': 'A callback expects a type that it never gets',
  'create-conflict': 'The operator creates an object that exists',
  'deletion-stuck': 'A primary cannot finish deleting',
  'duplicate-cache': 'Several informers hold the same objects',
  'duplicate-name': 'A name is registered twice',
  'equals-ignores-identity': 'Different objects are equal',
  'generation-filter-drops-updates': 'A generation filter drops every update',
  'illegal-owner-reference': 'An owner reference is not allowed',
  'informer-stopped': 'An informer stopped or never synced',
  'invalid-selector': 'A selector is malformed',
  'mapper-key-not-set': 'An object lacks what its mapper reads',
  'mapper-scope-mismatch': "A mapper ignores the primary's scope",
  'mapper-wrong-primary': 'A mapper names the wrong primary',
  'missing-event-source': 'An event source is missing',
  'missing-primary-to-secondary-mapper': 'A lookup needs a primary-to-secondary mapper',
  'missing-secondary-to-primary-mapper': 'Events need a secondary-to-primary mapper',
  'missing-watch-permission': 'The operator may not list or watch a kind',
  'mixed-client-versions': 'Client modules have different versions',
  'namespace-config-conflict': 'Namespace settings contradict each other',
  'namespace-not-watched': 'An object is outside the watched namespaces',
  'reconcile-loop': 'Reconciles keep triggering themselves',
  'retries-exhausted': 'A primary has no retry left',
  'selector-excludes-own-object': "A selector leaves out the operator's own object",
  'selector-matches-everything': 'A selector selects more than it seems to',
  'unknown-dependency': 'A dependency names no dependent',
  'unknown-index': 'An index was never added',
  'unmerged-service-files': 'A fat jar loses service files',
  'unsupported-field-selector': 'A field selector is not supported',
  'watch-stuck-ahead': 'A watch waits for a version that the server lacks',
  'watch-stuck-expired': 'A watch loops on an expired version',
  'workflow-cycle': 'A workflow has a cycle',
  'workflow-invocation-mismatch': 'A workflow is not invoked as configured',
} as const;

export type RuleId = keyof typeof ruleTitles;

export function isRuleId(text: string): text is RuleId {
  return Object.hasOwn(ruleTitles, text);
}
