import type { RuleId } from '../../../src/model/finding';
import type { Scene } from './scene';

export type Variant = 'faulty' | 'fixed';

/** One faulty operator in `test/fixtures/operators`, and how to make its fault show. */
export interface Scenario {
  /** Its class. */
  name: string;
  josdk: string;
  /** For a fault in JOSDK itself, a version without it. */
  fixedJosdk?: string;
  /** Makes the twin from the faulty source, in place of its diff. */
  mend?(source: string): string;
  /** Runs from a jar that Maven Shade builds. It must have a stage to itself. */
  fatJar?: boolean;
  /** What a running operator must be diagnosed with, the cause first. */
  live?: RuleId[];
  /** What its source must be diagnosed with. */
  source?: RuleId;
  /** Parts of the message of the first live finding. */
  says?: RegExp;
  /** For each live finding, some text of the line that it points at. */
  lines?: string[];
  /** Part of the verdict on its primary. */
  verdict?: RegExp;
  /** The diagnosis needs access to the cluster. */
  needsCluster?: boolean;
  /** Runs before the operator starts. */
  prepare?(scene: Scene): Promise<unknown>;
  /** Unless given, creates the primary and has it reconciled a second time. */
  provoke?(scene: Scene): Promise<unknown>;
  /** What the faulty operator logs, or a check that passes once it has misbehaved. Neither involves the probe. */
  symptom: RegExp | ((scene: Scene) => Promise<unknown>);
  /** Passes once the twin has done its work. Unless given, it must have reconciled the primary's latest generation. */
  works?(scene: Scene): Promise<unknown>;
  /** Removes the fault from outside, with the faulty operator still running. */
  repair?(scene: Scene): Promise<unknown>;
}

export function josdkOf(scenario: Scenario, variant: Variant): string {
  return (variant === 'fixed' && scenario.fixedJosdk) || scenario.josdk;
}
