// What the extension and its language server say to each other beyond the Language Server Protocol.
import type { SourceCoverage } from '../check/coverage';
import type { Finding, Fix, Subject } from '../model/finding';
import type { Location } from '../model/location';
import type { Wiring } from '../model/wiring';

/** From the client. */
export interface Requests {
  'cacheglass/wiring': { params: object; result: Wiring };
  'cacheglass/locate': { params: Subject; result: Location | null };
  /** The fixes for a finding that break nothing else, for the source as it is now. */
  'cacheglass/fixes': { params: Finding; result: Fix[] };
  /**
   * Findings from an operator or a log, on their lines and as the config wants them. With an owner, the server also
   * shows them as diagnostics, in place of that owner's last ones.
   */
  'cacheglass/place': { params: { findings: readonly Finding[]; owner?: string }; result: Finding[] };
}

/** From the server. */
export interface Notifications {
  /** What the latest check covered. There is none when it failed. */
  'cacheglass/coverage': { coverage?: SourceCoverage };
  /** The source or the config has changed, so the wiring and the places of findings may have too. */
  'cacheglass/wiringChanged': object;
}

/** The `source` of a diagnostic, by the evidence behind it. */
export const diagnosticSources = {
  source: 'Cacheglass',
  live: 'Cacheglass (live)',
  log: 'Cacheglass (log)',
} as const;

export function diagnosticSourceOf({ evidence, recorded }: Finding): string {
  return recorded ? 'Cacheglass (recording)' : diagnosticSources[evidence];
}
