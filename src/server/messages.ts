// What the extension and its language server say to each other beyond the Language Server Protocol.
import type { Level } from '../check/config-names';
import type { Finding, Subject } from '../model/finding';
import type { Location } from '../model/location';
import type { Wiring } from '../model/wiring';

/** From the client. */
export interface Requests {
  'cacheglass/wiring': { params: object; result: Wiring };
  'cacheglass/locate': { params: Subject; result: Location | null };
  /** The level of each finding, once config files and suppression comments have had their say. */
  'cacheglass/levels': { params: { findings: readonly Finding[] }; result: Level[] };
}

/** Findings from running operators and logs, by the name of the operator or log. */
export type FindingsByOrigin = { origin: string; findings: readonly Finding[] }[];

export interface Notifications {
  /** From the client: every finding from outside the source, in place of those sent before. */
  'cacheglass/outsideFindings': { origins: FindingsByOrigin };
  /** From the server: those of them that have no line in the source. */
  'cacheglass/unplacedFindings': { origins: FindingsByOrigin };
  /** From the server: the wiring may differ from what was last asked for. */
  'cacheglass/wiringChanged': object;
}

/** The `source` of a diagnostic, by the evidence behind it. */
export const diagnosticSources = {
  source: 'Cacheglass',
  live: 'Cacheglass (live)',
  log: 'Cacheglass (log)',
} as const;
