import type { ClusterAccess } from '../../../cluster/access';
import type { RecordedFinding } from '../../../live/recording/format';
import type { Reader } from '../../../live/session';
import { VerdictTracker } from '../../../live/verdicts';
import type { Finding } from '../../../model/finding';
import { whyOutOfReach } from '../../../model/operator/reach';
import { isRuleId, mayCause, rules } from '../..';
import { ClusterSurvey } from './cluster-survey';
import { coverageOf, type LiveCoverage, nothingChecked } from './coverage';
import { Evidence } from './evidence';
import { Memory } from './memory';

const NAMED_IN_SUBJECT = 10;

export interface DiagnoserOptions {
  /** The operator's own cluster. Without it, caches are not compared with the API server. */
  cluster?: ClusterAccess;
  /** One that the caller's views read too. */
  tracker?: VerdictTracker;
}

/**
 * Names the faults of one operator. Call it repeatedly: each call gives every finding that holds now. It takes the
 * time from the operator's state, so a recording gives the findings that the operator gave.
 */
export class Diagnoser {
  /** The last call saw something that counts only if it lasts, so a call in a second or two may find more. */
  unsettled = false;
  /** What the last call covered. */
  coverage: LiveCoverage = nothingChecked();
  /** May be set or changed between calls. */
  cluster?: ClusterAccess;
  private readonly tracker: VerdictTracker;
  private survey?: ClusterSurvey;
  private memory?: Memory;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly reader: Reader,
    options: DiagnoserOptions = {},
  ) {
    this.cluster = options.cluster;
    this.tracker = options.tracker ?? new VerdictTracker(reader);
  }

  /** Causes come before their symptoms. Calls that overlap run one after the other. */
  diagnose(): Promise<Finding[]> {
    const result = this.queue.then(() => this.pass());
    this.queue = result.catch(() => undefined);
    return result;
  }

  /** Ends a comparison with the cluster that is under way. */
  close(): void {
    this.survey?.close();
    this.survey = undefined;
  }

  private async pass(): Promise<Finding[]> {
    const evidence = await this.gather();
    if (this.isOutOfReach()) return [];
    evidence.unsettled = this.survey?.advance(evidence.state) === false;
    const recorded = this.reader.recordedFindings?.flatMap(asFinding);
    const { findings } = evidence;
    for (const { id, live } of rules) {
      evidence.mayExplain = (cause) => mayCause(cause, id);
      for await (const fault of live?.check(evidence) ?? []) {
        findings.push({ rule: id, evidence: 'live', ...fault });
      }
      // A recording holds what took time or the cluster to find.
      for (const old of recorded?.filter(({ rule }) => rule === id) ?? []) {
        const again = findings.findIndex((found) => !recorded?.includes(found) && isSame(old, found));
        if (again < 0) findings.push(old);
        else if (findings[again]!.severity === 'hint' && old.severity !== 'hint') findings[again] = old;
      }
    }
    if (this.isOutOfReach()) return [];
    // A recording has no later to wait for.
    this.unsettled = evidence.unsettled && !recorded;
    this.coverage = coverageOf(evidence);
    return findings.map(withShortLists);
  }

  private async gather(): Promise<Evidence> {
    const verdicts = await this.tracker.read();
    // The operator has restarted, or the recording was rewound.
    if (this.memory?.history !== verdicts.history) {
      this.memory = new Memory(verdicts.history);
      this.close();
    }
    if (this.survey?.cluster !== this.cluster) {
      this.close();
      this.survey = this.cluster && new ClusterSurvey(this.reader, this.cluster);
    }
    this.memory.beginLook();
    return new Evidence(verdicts, this.memory, !this.reader.recordedFindings, this.survey);
  }

  /** A session that has lost its operator answers from old data, which proves nothing. */
  private isOutOfReach(): boolean {
    const why = whyOutOfReach(this.reader);
    if (why === undefined) return false;
    this.close();
    this.unsettled = false;
    this.coverage = nothingChecked(why);
    return true;
  }
}

/** Whether two findings name one fault. Their wording may differ, since a recording leaves free text out. */
export function isSame(a: Finding, b: Finding): boolean {
  const [one = {}, other = {}] = [a.subject, b.subject];
  const agree = (ours?: string, theirs?: string) => (ours ?? theirs) === (theirs ?? ours);
  const overlap = (some?: string[], others?: string[]) =>
    !some?.length ||
    !others?.length ||
    // Two samples of many may have nothing in common.
    Math.min(some.length, others.length) >= NAMED_IN_SUBJECT ||
    some.some((key) => others.includes(key));
  return (
    a.rule === b.rule &&
    one.controller === other.controller &&
    agree(one.sourceId, other.sourceId) &&
    agree(one.node, other.node) &&
    overlap(one.primaries, other.primaries) &&
    overlap(one.objects, other.objects)
  );
}

function withShortLists({ subject, ...finding }: Finding): Finding {
  const cut = (keys?: string[]) => keys && [...new Set(keys)].sort().slice(0, NAMED_IN_SUBJECT);
  const whole = { ...subject, primaries: cut(subject?.primaries), objects: cut(subject?.objects) };
  return withoutAbsent({ ...finding, subject: withoutAbsent(whole) });
}

function withoutAbsent<T extends object>(value: T): T {
  return Object.fromEntries(Object.entries(value).filter(([, field]) => field !== undefined)) as T;
}

/** A rule that only a later version knows is left out. */
function asFinding({ rule, causedBy, ...rest }: RecordedFinding): Finding[] {
  return isRuleId(rule)
    ? [{ ...rest, rule, evidence: 'live', ...(causedBy && isRuleId(causedBy) ? { causedBy } : {}) }]
    : [];
}
