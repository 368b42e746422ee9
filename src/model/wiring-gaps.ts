import type { Location } from './location';

/** Something in the source that was not checked. */
export interface Gap {
  cause: 'syntax' | 'unsupported' | 'skipped' | 'budget' | 'role' | 'crash' | 'no-controller';
  /** Whole sentences, which name a file by its base name. */
  message: string;
  location?: Location;
}
