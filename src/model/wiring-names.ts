import type { Subject } from './finding';
import type { Location } from './location';

export type Named = 'dependent' | 'source' | 'index' | 'controller';

/** A place where code refers to something by name. */
export interface NameUse {
  of: Named;
  name: string;
  /** The text between the quotes when `literal`, otherwise the whole expression. */
  location: Location;
  literal?: boolean;
  /** What could be named here. */
  candidates: Candidate[];
  /** Nothing but the candidates can be named here. */
  complete?: boolean;
  /** The project defines nothing but the candidates, and hands a library the means to define more. */
  openToLibraries?: boolean;
  /** What the name is looked up in, for messages: a kind or a class. */
  within?: string;
  /** How to define the name, when the framework's way is worth spelling out. */
  advice?: string;
}

export interface Candidate {
  name: string;
  /** Its definition. */
  location: Location;
  /** The framework defines it. */
  builtIn?: boolean;
  /** No code can be referring to it. */
  unused?: boolean;
}

/** Names that all go into one table of the framework whenever the last does, in that order. */
export interface NameTable {
  of: Exclude<Named, 'controller'>;
  /** Whose table it is, for messages: a controller or a cache. */
  holder: string;
  /** What the framework does with a name that is taken. */
  onClash: 'fails' | 'replaces';
  entries: NameEntry[];
}

export interface NameEntry {
  name: string;
  location: Location;
  /** The simple name of the class that it is named after, when the code gives it no name. */
  namedAfter?: string;
  subject: Subject;
}
