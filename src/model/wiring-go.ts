import type { Fix } from './finding';
import type { Location } from './location';
import type { MapperTarget, NamespaceEntry, ResourceClass } from './wiring-sources';

/** What only controller-runtime has. Its caches and indexes belong to a manager, not to a controller. */
export interface ControllerRuntimeWiring {
  modules: GoModuleWiring[];
}

export interface GoModuleWiring {
  clientGo?: { version: string; location: Location; upgrade?: Fix };
  controllers: GoController[];
  reads: Read[];
  cacheSelectors: CacheSelector[];
  indexes: IndexRegistration[];
  /** `partly`: the manager passes into code that cannot be seen, which may add more. */
  indexesKnown: 'all' | 'partly' | 'no';
  assertions: Assertion[];
  ownings: Owning[];
  labelTerms: LabelTerm[];
  /** Absent when the module has no RBAC markers. */
  permissions?: Permissions;
}

export interface GoKind extends ResourceClass {
  /** Absent when the plural is left to convention. */
  plural?: string;
  /** What the API server can select it by, besides name and namespace. */
  selectableFields?: string[];
}

export interface GoController {
  name: string;
  primary?: GoKind;
  watches: Watch[];
  /** Reconcile reads its primary with the request's namespace, and does not test that for being empty. */
  needsNamespace?: boolean;
  /** What its reconciles create. */
  creations: Creation[];
}

export interface Watch {
  verb: 'For' | 'Owns' | 'Watches';
  kind?: GoKind;
  location: Location;
  /** Present when owner references lead to the primary. */
  owners?: 'controller' | 'any';
  /** The requests that its map function returns. */
  targets: MapperTarget[];
  /** A `GenerationChangedPredicate` that every update has to pass. */
  generationFilter?: { location: Location; everyWatch: boolean; fix?: Fix };
}

export interface Creation {
  kind?: GoKind;
  location: Location;
  /** `plain`: it has owner references, and none of them is a controller's. */
  owner?: 'none' | 'plain' | 'controller';
}

/** A Get, List or DeleteAllOf, or the read that CreateOrUpdate begins with. */
export interface Read {
  verb: 'Get' | 'List' | 'DeleteAllOf';
  kind?: GoKind;
  location: Location;
  from?: 'cache' | 'server';
  namespace?: { name: string; location: Location };
  /** Present when the cache of this kind is limited to these namespaces. */
  cachedNamespaces?: { entries: NamespaceEntry[]; location: Location; add?: Fix };
  /** In the order given. Only the last takes effect. */
  fieldSelectors: FieldSelection[];
  /** It runs before the manager starts. */
  beforeStart?: { fix?: Fix };
}

export interface FieldSelection {
  location: Location;
  terms: { field: string; negated: boolean; location: Location; literal: boolean }[];
  /** It is known to have no terms. */
  empty?: boolean;
}

export interface CacheSelector {
  /** Absent for a default. */
  kind?: GoKind;
  location: Location;
  /** It is `labels.Nothing()`. */
  nothing?: boolean;
  fields?: FieldSelection;
}

export interface IndexRegistration {
  kind?: GoKind;
  field?: string;
  location: Location;
  /** The registration that has always run before this one, when its failure is not tolerated. */
  repeats?: Location;
}

/** A type assertion on the object that a callback is given. */
export interface Assertion {
  callback: 'index function' | 'map function' | 'predicate';
  location: Location;
  expected: string;
  delivered: string;
  /** The watch or index that delivers it. */
  origin: Location;
  panics: boolean;
  /** The callback is applied to every watch of its controller. */
  everyWatch?: boolean;
}

/** A call of SetControllerReference or SetOwnerReference. */
export interface Owning {
  function: string;
  location: Location;
  owner?: GoKind;
  child?: GoKind;
  /** Empty when the object is known to have none. */
  ownerNamespace?: string;
  childNamespace?: string;
  /** A condition on the way to it speaks of namespaces or scopes. */
  guarded: boolean;
  copyNamespace?: Fix;
  /** Present on SetOwnerReference. */
  makeController?: Fix;
}

/** One requirement of a label selector that is built from values, not parsed from text. */
export interface LabelTerm {
  origin: 'set' | 'hasLabels' | 'requirement' | 'expression';
  location: Location;
  key?: { text: string; location: Location };
  operator?: { text: string; location: Location };
  values: { text: string; location: Location }[];
  /** Absent when it is not known. */
  valueCount?: number;
}

export interface Permissions {
  /** From markers, and from roles that are written by hand. */
  grants: { groups: string[]; resources: string[]; verbs: string[] }[];
  /** Where another marker can go: the start of an existing one's line, in each file that has any. */
  markers: { location: Location; prefix: string; lineBreak: string }[];
}
