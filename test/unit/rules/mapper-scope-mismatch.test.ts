import {
  dependent,
  informer,
  JOSDK_4,
  reconciler,
  reconciler4,
  ruleTests,
  workflow,
  workflow4,
} from '../../bed/java-source';

const tenant = (calls: string, type = 'Role') =>
  reconciler({ primary: 'Tenant', sources: informer(type, calls, 'Tenant') });
const page = (calls: string, type = 'Secret') => reconciler({ sources: informer(type, calls) });
const toPrimary = (mapper: string) => `.withSecondaryToPrimaryMapper(${mapper})`;
const generated = (scope: string) => ({
  compiles: false as const,
  code: reconciler({
    primary: 'Zone',
    sources: informer('Role', toPrimary('«Mappers.fromOwnerReferences(Zone.class)»'), 'Zone'),
  }),
  files: {
    'resources/zone.yaml': `kind: CustomResourceDefinition\nspec:\n  group: shop.example.com\n  versions:\n    - schema:\n        openAPIV3Schema:\n          type: object\n  names:\n    kind: Zone\n  scope: ${scope}\n`,
  },
});
const managed4 = reconciler4({ primary: 'Tenant', annotation: workflow4('type = Admin.class') });
const admin = { name: 'Admin', type: 'Role', primary: 'Tenant' };

ruleTests('mapper-scope-mismatch', {
  valid: {
    'the default mapper of a namespaced primary': page(''),
    'a cluster-scoped secondary of a cluster-scoped primary': tenant('', 'ClusterRole'),
    'the cluster-scope flag': tenant(toPrimary('Mappers.fromOwnerReferences(Tenant.class, true)')),
    'a flag that is not known': tenant(
      toPrimary('Mappers.fromOwnerReferences(Tenant.class, Boolean.getBoolean("x"))'),
    ),
    'a result that is post-processed': tenant(
      toPrimary(
        'role -> Mappers.<Role>fromOwnerReferences(Tenant.class).toPrimaryResourceIDs(role).stream().map(id -> new ResourceID(id.getName())).collect(Collectors.toSet())',
      ),
    ),
    'a namespace that may be null': tenant(
      toPrimary('role -> Set.of(new ResourceID("a", role.getMetadata().getLabels().get("ns")))'),
    ),
    'ids that are chosen by scope': page(
      toPrimary(
        's -> Set.of(s.getMetadata().getNamespace() == null ? new ResourceID("a") : new ResourceID("a", s.getMetadata().getNamespace()))',
      ),
    ),
    'a dependent in version 5':
      reconciler({ primary: 'Tenant', annotation: workflow('type = Admin.class') }) + dependent(admin),
    'a version 4 dependent that is not garbage-collected': {
      josdk: JOSDK_4,
      code: managed4 + dependent({ ...admin, base: 'CRUDNoGCKubernetesDependentResource' }),
    },
    'a generated class whose definition is namespaced': generated('Namespaced'),
    'an informer that is only read by id': reconciler({
      primary: 'Tenant',
      members: 'InformerEventSource<Role, Tenant> roles;',
      prepare: `roles = ${informer('Role', '', 'Tenant')};`,
      sources: 'roles',
      reconcile: 'roles.get(new ResourceID("admin", "shop"));',
    }),
  },
  invalid: {
    'the default mapper of an informer': {
      code: tenant('').replace(/InformerEventSourceConfiguration.from\(.*?\)/, '«$&»'),
      says: /Tenant is cluster-scoped, but the default mapper of this Role informer names it with the Role's namespace/,
      fixed: '.withSecondaryToPrimaryMapper(Mappers.fromOwnerReferences(Tenant.class, true))',
    },
    'the default mapper of a version 4 informer, with no build to tell the version': {
      josdk: null,
      code: reconciler4({
        primary: 'Tenant',
        sources:
          '"roles", new InformerEventSource<>(«InformerConfiguration.from(Role.class, context)».build(), context)',
      }),
      compiles: false,
      says: /default mapper/,
      fixed: 'Mappers.fromOwnerReference(true)',
    },
    'a garbage-collected dependent in version 4': {
      josdk: JOSDK_4,
      code: managed4 + dependent({ ...admin, name: '«Admin»' }),
      says: /default mapper of Admin .* fails with 409/,
      fixed: 'implements SecondaryToPrimaryMapper<Role>',
    },
    'an omitted flag': {
      code: tenant(toPrimary('«Mappers.fromOwnerReferences(Tenant.class)»')),
      says: /cluster-scoped/,
      fixed: '(Tenant.class, true)',
    },
    'an omitted flag in version 4': {
      josdk: JOSDK_4,
      code: reconciler4({
        primary: 'Tenant',
        sources: `"roles", new InformerEventSource<>(InformerConfiguration.from(Role.class, context)${toPrimary('«Mappers.fromOwnerReference()»')}.build(), context)`,
      }),
      says: /cluster-scoped/,
      fixed: 'fromOwnerReference(true)',
    },
    'a true flag for a namespaced primary': {
      code: page(toPrimary('«Mappers.fromOwnerReferences(WebPage.class, true)»')),
      says: /WebPage is namespaced/,
      fixed: 'class, false)',
    },
    fromOwnerType: {
      code: tenant(toPrimary('«Mappers.fromOwnerType(Tenant.class)»')),
      says: /cluster-scoped/,
      fixed: 'fromOwnerReferences(Tenant.class, true)',
    },
    'a label mapper without a namespace key': {
      code: tenant(toPrimary('«Mappers.fromLabel("tenant", "type", Tenant.class)»')),
      says: /cluster-scoped/,
      fixed: '"tenant", "tenant-namespace", "type"',
    },
    'a lambda that leaves out the namespace': {
      code: page(toPrimary('secret -> Set.of(«new ResourceID(secret.getMetadata().getName())»)')),
      says: /without a namespace/,
      fixed: 'getName(), secret.getMetadata().getNamespace())',
    },
    'a method reference that copies the namespace': {
      code:
        tenant(toPrimary('Owners::of')) +
        'class Owners { static Set<ResourceID> of(Role role) { var meta = role.getMetadata(); return meta.getOwnerReferences().stream().map(owner -> «new ResourceID(owner.getName(), meta.getNamespace())»).collect(Collectors.toSet()); } }',
      says: /with the Role's namespace/,
      fixed: 'new ResourceID(owner.getName()))',
    },
    'a mapper class': {
      code:
        tenant(toPrimary('new ByName()')) +
        'class ByName implements SecondaryToPrimaryMapper<Role> { public Set<ResourceID> toPrimaryResourceIDs(Role role) { return Set.of(«ResourceID.fromResource(role)»); } }',
      says: /cluster-scoped/,
    },
    'a primary-to-secondary mapper that names a cluster-scoped kind with a namespace': {
      code: page(
        toPrimary('role -> Set.of()') +
          '.withPrimaryToSecondaryMapper((WebPage p) -> Set.of(«new ResourceID("view", p.getMetadata().getNamespace())»))',
        'ClusterRole',
      ),
      says: /ClusterRole is cluster-scoped/,
      fixed: 'new ResourceID("view")',
    },
    'a generated class whose definition is cluster-scoped': {
      ...generated('Cluster'),
      says: /Zone is cluster-scoped/,
    },
  },
});
