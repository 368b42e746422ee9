import { informer, reconciler, ruleTests } from '../../bed/java-source';

const search =
  'secret -> context.getPrimaryCache().list(page -> true).map(ResourceID::fromResource).collect(Collectors.toSet())';
const secrets = (mapper: string, more = '') =>
  informer('Secret', `.withSecondaryToPrimaryMapper(${mapper})${more}`);
const lookup = 'context.getSecondaryResource(Secret.class);';

ruleTests('missing-primary-to-secondary-mapper', {
  valid: {
    'both mappers': reconciler({
      sources: secrets(
        search,
        '.withPrimaryToSecondaryMapper((WebPage p) -> Set.of(ResourceID.fromResource(p)))',
      ),
      reconcile: lookup,
    }),
    'a source that is read directly': reconciler({
      members: 'InformerEventSource<Secret, WebPage> secrets;',
      prepare: `secrets = ${secrets(search)};`,
      sources: 'secrets',
      reconcile: 'secrets.get(ResourceID.fromResource(primary));',
    }),
    'a secondary that holds the reference': reconciler({
      sources: secrets('secret -> Set.of(ResourceID.fromResource(secret))'),
      reconcile: lookup,
    }),
  },
  invalid: {
    'a search of the primaries with a lookup through the context': {
      code: reconciler({ sources: secrets(`«${search}»`), reconcile: lookup }),
      severity: 'warning',
      says: /WebPage that is created after its Secret/,
    },
  },
});
