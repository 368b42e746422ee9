import type { Location } from './location';

/** How the operators in a workspace are wired, as far as their source says. Plain data. */
export interface Wiring {
  controllers: ControllerWiring[];
  selectors: SelectorUse[];
  names: NameUse[];
}

export interface Declared {
  name?: string;
  /** Fully qualified. */
  className?: string;
  /** The Kubernetes kind, or the simple name of an external resource's class. */
  kind?: string;
  location: Location;
}

export interface ControllerWiring extends Declared {
  sources: SourceWiring[];
  workflows: { dependents: DependentWiring[] }[];
}

export type SourceWiring = Declared;

export interface DependentWiring extends Declared {
  dependsOn: NameUse[];
}

/** A selector whose whole text is known. */
export interface SelectorUse {
  grammar: 'label' | 'field';
  text: string;
  location: Location;
  /** The stretches of `text` that stand verbatim in source, so that an error can point at one character. */
  pieces: { offset: number; location: Location }[];
}

/** A place where code refers to something by name. */
export interface NameUse {
  of: 'dependent' | 'source' | 'index';
  name: string;
  location: Location;
  /** What could be named here, each with its definition. */
  candidates: { name: string; location: Location }[];
}
