import { setTimeout as sleep } from 'node:timers/promises';
import type { ClusterLink } from '../cluster';
import type { Finding } from '../model/finding';
import { describeDuration } from '../model/health';
import { whyOutOfReach } from '../model/operator/reach';
import { Diagnoser, type DiagnoserOptions, type LiveCoverage } from '../rules/engine/live';
import { isRecording, type Operator } from './operator';

const LOOK_AGAIN_MS = 500;
export const DEFAULT_TIMEOUT_MS = 10_000;

export interface LiveResult extends LiveCoverage {
  /** As the rules give them: the project has yet to place them and apply its config. */
  findings: Finding[];
  nothingChecked: boolean;
}

type DiagnosisOptions = Omit<DiagnoserOptions, 'cluster'>;

/** The live rules on one operator, for as long as someone keeps asking. */
export class Diagnosis {
  private readonly diagnoser: Diagnoser;

  constructor(
    private readonly reader: Operator['reader'],
    /** May be changed between looks. Without one, no comparison with the cluster is wanted. */
    public link?: ClusterLink,
    options: DiagnosisOptions = {},
  ) {
    this.diagnoser = new Diagnoser(reader, options);
  }

  /** The last look saw something that counts only if it lasts. */
  get unsettled(): boolean {
    return this.diagnoser.unsettled;
  }

  /** What holds now. */
  async look(): Promise<LiveResult> {
    const { reader, diagnoser, link } = this;
    diagnoser.cluster = link?.cluster;
    const findings = await diagnoser.diagnose();
    const { checked, notChecked } = diagnoser.coverage;
    const isUnlinked = link?.reason !== undefined && !isRecording(reader) && !whyOutOfReach(reader);
    const unlinked = isUnlinked ? [`Caches were not checked against the cluster. ${link.reason}`] : [];
    return {
      findings,
      checked,
      notChecked: [...unlinked, ...notChecked],
      nothingChecked: checked.controllers + checked.sources === 0,
    };
  }

  /** Looks until nothing is left that counts only if it lasts, or the time is up. */
  async settle(timeoutMs = DEFAULT_TIMEOUT_MS, signal?: AbortSignal): Promise<LiveResult> {
    const deadline = Date.now() + timeoutMs;
    for (;;) {
      const result = await this.look();
      if (!this.unsettled) return result;
      if (Date.now() >= deadline) {
        const late = `Some checks had not finished after ${describeDuration(timeoutMs)}. Give "diagnose" a longer --timeout.`;
        return { ...result, notChecked: [...result.notChecked, late] };
      }
      await sleep(Math.min(LOOK_AGAIN_MS, deadline - Date.now()), undefined, { signal });
    }
  }

  /** Ends a comparison with the cluster that is under way. */
  close(): void {
    this.diagnoser.close();
  }
}

export async function diagnoseOnce(
  reader: Operator['reader'],
  {
    link,
    timeoutMs,
    signal,
    ...options
  }: DiagnosisOptions & { link?: ClusterLink; timeoutMs?: number; signal?: AbortSignal },
): Promise<LiveResult> {
  const diagnosis = new Diagnosis(reader, link, options);
  try {
    return await diagnosis.settle(timeoutMs, signal);
  } finally {
    diagnosis.close();
  }
}
