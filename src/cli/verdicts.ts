import { formatPlace, hasPlace } from '../app/findings';
import type { PrimariesResult } from '../app/primaries';
import type { VerdictJson } from '../app/verdicts';
import { grouped } from '../model/counts';
import { singleLine } from './output';

/** Such as `1 stuck, 14 settled`. */
export function formatCounts({ counts }: PrimariesResult): string {
  return Object.entries(counts)
    .map(([state, amount]) => `${grouped(amount)} ${state}`)
    .join(', ');
}

export function formatVerdict(verdict: VerdictJson): string {
  return singleLine(verdict.message) + (hasPlace(verdict) ? `\n  ${formatPlace(verdict)}` : '');
}
