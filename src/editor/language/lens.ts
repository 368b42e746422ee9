import type { Location } from '../../model/location';

/** A line of plain text above the code, and what a click on it runs. */
export interface Lens {
  location: Location;
  /** The name of a codicon. */
  icon?: string;
  text: string;
  tooltip: string;
  command: string;
  argument: unknown;
}
