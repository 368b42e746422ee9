import { informer, reconciler, ruleTests } from '../../bed/java-source';

const querying = (
  name: string,
  prepare = 'cache.addIndexer("by-secret", page -> List.of(page.getSpec().secretName()));',
) =>
  reconciler({
    prepare: `var cache = context.getPrimaryCache(); ${prepare}`,
    sources: informer(
      'Secret',
      `.withSecondaryToPrimaryMapper(secret -> cache.byIndex(${name}, "key").stream().map(ResourceID::fromResource).collect(Collectors.toSet()))`,
    ),
  });

ruleTests('unknown-index', {
  valid: {
    'an index that is added': querying('"by-" + "secret"'),
    'the built-in index': querying('"namespace"'),
    'indexes from a map': querying('"a"', 'cache.addIndexers(Map.of("a", page -> List.of()));'),
    'an index with a dynamic name': querying(
      '"a"',
      'cache.addIndexer(System.getenv("INDEX"), page -> List.of());',
    ),
    'a cache that unseen code gets hold of': {
      code: querying('"a"', 'Library.index(cache);'),
      compiles: false,
    },
    'a context that unseen code gets hold of': {
      code: querying('"a"', 'Library.index(context);'),
      compiles: false,
    },
  },
  invalid: {
    'a misspelt index in a mapper': {
      code: querying('"«by-secrets»"'),
      says: /No index named "by-secrets" is added to this WebPage cache.* Did you mean "by-secret"/,
      fixed: 'byIndex("by-secret"',
    },
    'an index of another cache': {
      code: reconciler({
        members: 'InformerEventSource<Secret, WebPage> secrets;',
        prepare: `secrets = ${informer('Secret')}; context.getPrimaryCache().addIndexer("by-team", page -> List.of());`,
        sources: 'secrets',
        reconcile: 'secrets.byIndex("«by-team»", "a");',
      }),
      says: /this Secret cache/,
    },
  },
});
