import type { Fix, Subject } from './finding';
import type { Location } from './location';
import type { FrameworkName } from './wiring';
import type { ResourceClass } from './wiring-sources';

/** The framework is asked to put an owner reference on an object. */
export interface Owning {
  framework: FrameworkName;
  /** The dependent or the function that sets the reference. */
  by: string;
  location: Location;
  owner?: ResourceClass;
  child?: ResourceClass;
  /** A name is empty for an object that has no namespace. `any`: there can be owners in every namespace. */
  ownerNamespace?: { name: string } | 'any';
  childNamespace?: {
    name: string;
    location: Location;
    /** The source suggests it, but the framework or the operator's configuration may yet make it right. */
    presumed?: boolean;
    /** Gives the child its owner's namespace. */
    fix?: Fix;
  };
  /** It happens under a condition that may be there to keep it from failing. */
  conditional?: boolean;
  /** Where the owner's scope is declared. */
  ownerLocation?: Location;
  subject: Subject;
}
