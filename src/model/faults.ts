import type { Finding } from './finding';

const SEVERITIES = ['error', 'warning', 'hint'];

/** A finding that no other explains, with those that follow from it, nearest first. */
export interface Fault<F extends Finding = Finding> {
  cause: F;
  symptoms: F[];
}

/** Worst first. In `findings`, as the rules give them, a cause comes before its symptoms. */
export function faultsOf<F extends Finding>(findings: readonly F[]): Fault<F>[] {
  const faults = new Map<F, Fault<F>>();
  for (const finding of findings) {
    const cause = causeOf(finding, [...faults.keys()]);
    const fault = cause && faults.get(cause);
    fault?.symptoms.push(finding);
    faults.set(finding, fault ?? { cause: finding, symptoms: [] });
  }
  const rank = (fault: Fault): number => SEVERITIES.indexOf(severityOf(fault));
  return [...new Set(faults.values())].sort((a, b) => rank(a) - rank(b));
}

/** The fault that one of these findings belongs to. */
export function faultOf<F extends Finding>(finding: F, findings: readonly F[]): Fault<F> {
  const isIn = ({ cause, symptoms }: Fault<F>): boolean => cause === finding || symptoms.includes(finding);
  return faultsOf(findings).find(isIn) ?? { cause: finding, symptoms: [] };
}

/** A cause weighs as much as the worst that follows from it. */
export function severityOf({ cause, symptoms }: Fault): Finding['severity'] {
  return symptoms.reduce(
    (worst, { severity }) => (SEVERITIES.indexOf(severity) < SEVERITIES.indexOf(worst) ? severity : worst),
    cause.severity,
  );
}

function causeOf<F extends Finding>({ causedBy, subject: own = {} }: F, earlier: F[]): F | undefined {
  const candidates = earlier.filter(({ rule }) => rule === causedBy);
  const sharePrimary = candidates.filter(
    ({ subject }) =>
      subject?.controller === own.controller &&
      subject?.primaries?.some((key) => own.primaries?.includes(key)),
  );
  const near = sharePrimary.length > 0 ? sharePrimary : candidates;
  return (
    near.find(({ subject }) => own.node !== undefined && subject?.node === own.node) ??
    near.find(({ subject }) => own.sourceId !== undefined && subject?.sourceId === own.sourceId) ??
    sharePrimary[0] ??
    (candidates.length === 1 ? candidates[0] : undefined)
  );
}
