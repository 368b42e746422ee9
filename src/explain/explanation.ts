import type { ClusterLink } from '../cluster';
import type { Verdicts } from '../live/verdicts';
import type { Finding, RuleId, Subject } from '../model/finding';
import type { Verdict } from '../model/operator/verdict';

/** These names are public: `cacheglass explain` prints them. */
export type StepId =
  | 'exists'
  | 'source'
  | 'permitted'
  | 'namespace'
  | 'selector'
  | 'watch'
  | 'cached'
  | 'mapped'
  | 'indexed'
  | 'returned'
  | 'running'
  | 'ran'
  | 'recent'
  | 'dropped'
  | 'next';

export interface Outcome {
  /** `note` is a fact that is neither right nor wrong, such as an event that a filter dropped. */
  status: 'ok' | 'broken' | 'notChecked' | 'note';
  /** Plain text with the evidence. */
  message: string;
  /** The rule whose page covers this break. */
  rule?: RuleId;
  /** What to change, for finding its line in source. */
  subject?: Subject;
  /** The chain ends here, although nothing is at fault. */
  final?: boolean;
}

export interface Step extends Outcome {
  step: StepId;
}

export interface Explanation {
  question: string;
  /** Of the primary. Absent when the operator does not know it, or is out of reach. */
  verdict?: Verdict;
  /** The answer in a sentence or two: yes, or the reason. */
  answer: string;
  /** Ends at the first broken step, if there is one. */
  steps: Step[];
  /** The live findings behind that break. */
  findings: Finding[];
}

export interface Evidence {
  link: ClusterLink;
  /** What the live rules find now. */
  findings: readonly Finding[];
  /** Those that were just read, if any. */
  verdicts?: Verdicts;
  /** How long a cache may lag before it counts as wrong. */
  settleMs?: number;
}

export const ok = (message: string): Outcome => ({ status: 'ok', message });
export const notChecked = (reason: string): Outcome => ({
  status: 'notChecked',
  message: `Not checked. ${reason}`,
});
export const broken = (message: string, rule?: RuleId, subject?: Subject): Outcome => ({
  status: 'broken',
  message,
  rule,
  subject,
});

/** Whether the chain ended before its last link. */
export function isBroken(steps: readonly Step[]): boolean {
  const last = steps.at(-1);
  return last?.status === 'broken' || last?.final === true;
}

/** One link of a chain. It gives nothing where the framework has no such link. */
export type Link<T> = [StepId, (inquiry: T) => Outcome | undefined | Promise<Outcome | undefined>];

export async function follow<T>(links: Link<T>[], inquiry: T): Promise<Step[]> {
  const steps: Step[] = [];
  for (const [step, check] of links) {
    const outcome = await check(inquiry);
    if (outcome) steps.push({ step, ...outcome });
    if (isBroken(steps)) break;
  }
  return steps;
}

/** The findings that the broken step is about, with their causes and their symptoms. */
export function findingsBehind(steps: readonly Step[], findings: readonly Finding[]): Finding[] {
  const last = steps.at(-1);
  if (last?.status !== 'broken' || !last.rule) return [];
  const agree = (ours?: string, theirs?: string) =>
    ours === undefined || theirs === undefined || ours === theirs;
  const near = findings.filter(
    ({ subject }) =>
      agree(last.subject?.sourceId, subject?.sourceId) &&
      agree(last.subject?.controller, subject?.controller),
  );
  // A more particular rule may have named the same dependent's missing source.
  const sameNode = ({ subject }: Finding) =>
    last.step === 'source' && !!subject?.node && subject.node === last.subject?.node;
  const ofRule = near.filter((finding) => finding.rule === last.rule || sameNode(finding));
  // One rule may have a finding for each of several causes.
  const naming = ofRule.filter(({ subject }) =>
    subject?.primaries?.some((key) => last.subject?.primaries?.includes(key)),
  );
  const direct = naming.length > 0 ? naming : ofRule;
  const overlap = (a: Finding, b: Finding) =>
    !a.subject?.primaries ||
    !b.subject?.primaries ||
    a.subject.primaries.some((key) => b.subject?.primaries?.includes(key));
  return near.filter((finding) =>
    direct.some(
      (each) =>
        each === finding ||
        each.causedBy === finding.rule ||
        (finding.causedBy === each.rule && overlap(each, finding)),
    ),
  );
}
