import type { ClusterAccess } from '../../../cluster/access';
import type { RecordedFinding } from '../../../live/recording/format';
import type { Reader } from '../../../live/session';
import type { Finding } from '../../../model/finding';
import { ClusterSurvey } from './cluster-survey';
import { Evidence } from './evidence';
import { Memory } from './memory';
import { isRuleId, rules } from '../..';

const NAMED_IN_SUBJECT = 10;

export interface DiagnoserOptions {
  /** The operator's own cluster. Without it, caches are not compared with the API server. */
  cluster?: ClusterAccess;
}

/**
 * Names the faults of one operator. Call it repeatedly: each call gives every finding that holds now. It takes the
 * time from the operator's state, so a recording gives the findings that the operator gave.
 */
export class Diagnoser {
  /** The last call saw something that counts only if it lasts, so a call in a second or two may find more. */
  unsettled = false;
  /** May be set or changed between calls. */
  cluster?: ClusterAccess;
  private survey?: ClusterSurvey;
  private memory?: Memory;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly reader: Reader,
    options: DiagnoserOptions = {},
  ) {
    this.cluster = options.cluster;
  }

  /** Causes come before their symptoms. Calls that overlap run one after the other. */
  diagnose(): Promise<Finding[]> {
    const result = this.queue.then(() => this.look());
    this.queue = result.catch(() => undefined);
    return result;
  }

  /** Ends a comparison with the cluster that is under way. */
  close(): void {
    this.survey?.close();
    this.survey = undefined;
  }

  private async look(): Promise<Finding[]> {
    const [info, state] = await Promise.all([this.reader.read('info', {}), this.reader.read('state', {})]);
    // Time runs backwards when a recording is rewound.
    if (this.memory?.instance !== info.instance || state.now < this.memory.now) {
      this.memory = new Memory(info.instance);
      this.close();
    }
    if (this.survey?.cluster !== this.cluster) {
      this.close();
      this.survey = this.cluster && new ClusterSurvey(this.reader, this.cluster);
    }
    this.memory.beginLook(state.now);
    const evidence = new Evidence(this.reader, info, state, this.memory, this.survey);
    evidence.unsettled = this.survey?.advance(state) === false;
    await this.memory.history.catchUp((query) => evidence.read('history', query));
    for (const rule of rules) {
      for await (const verdict of rule.live?.check(evidence) ?? []) {
        evidence.findings.push({ rule: rule.id, evidence: 'live', ...verdict });
      }
    }
    const recorded = this.reader.recordedFindings?.flatMap(asFinding);
    // A recording has no later to wait for. It holds what took time or the cluster to find.
    this.unsettled = evidence.unsettled && !recorded;
    const foundHere = new Set(evidence.findings.map(({ rule }) => rule));
    const findings = [...evidence.findings, ...(recorded ?? []).filter(({ rule }) => !foundHere.has(rule))];
    return findings.map(withShortLists);
  }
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
