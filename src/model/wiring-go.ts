import type { Location } from './location';

/** What only controller-runtime has. */
export interface ControllerRuntimeWiring {
  managers: { location: Location }[];
}
