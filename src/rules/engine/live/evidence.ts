import type { Verdicts } from '../../../live/verdicts';
import type { Finding, RuleId } from '../../../model/finding';
import type { RecentHistory } from '../../../model/operator/recent-history';
import { primaryIndexOf, primarySourceOf } from '../../../model/operator/topology';
import type { Judged, Trouble } from '../../../model/operator/verdict';
import { MAX_LIMIT } from '../../../protocol/constants';
import type { ObjectSummary } from '../../../protocol/objects';
import type { Primary } from '../../../protocol/primaries';
import type { Answer, Query, Route } from '../../../protocol/routes';
import type { Controller, Info, Informer, Input, Source, State } from '../../../protocol/state';
import type { ClusterSurvey } from './cluster-survey';
import type { Memory } from './memory';

/** A scan of 50,000 entries is repeated every ten seconds, and a small one on every look. */
const SCAN_REUSE_MS_PER_ENTRY = 0.2;
/** While the history says nothing of a cache, it stands still. */
const QUIET_SCAN_REUSE_MS = 30_000;

/** How many suspects of one fault are checked against the operator. One proves it; a few show its reach. */
export const SAMPLE = 10;

export type LiveFault = Pick<Finding, 'severity' | 'message' | 'subject' | 'causedBy'> & { rule?: RuleId };

export interface LiveRule {
  check(evidence: Evidence): AsyncIterable<LiveFault> | Iterable<LiveFault>;
}

/** A controller with one of its secondary sources. */
export interface Link {
  controller: Controller;
  input: Input;
  source: Source;
}

export type Troubled<K extends Trouble['kind']> = Judged & { trouble: Trouble & { kind: K } };

/** One look at an operator. An answer of `undefined` means unknown, and a rule stays silent on it. */
export class Evidence {
  /** What the rules before this one found. */
  readonly findings: Finding[] = [];
  /** What a rule could not check, in whole sentences. */
  readonly notChecked: string[] = [];
  unsettled = false;
  /** Whether a finding of this rule may explain one of the rule that is running. */
  mayExplain: (cause: RuleId) => boolean = () => false;
  readonly info: Info;
  readonly state: State;
  readonly history: RecentHistory;

  constructor(
    readonly verdicts: Verdicts,
    readonly memory: Memory,
    /** Each answer is as new as the one before it. A recording's frame was read in no such order. */
    readonly answersInOrder: boolean,
    readonly survey?: ClusterSurvey,
  ) {
    ({ info: this.info, state: this.state, history: this.history } = verdicts);
  }

  get links(): Link[] {
    return this.state.controllers.flatMap((controller) =>
      controller.inputs.flatMap((input) => {
        const source = this.source(input.source);
        return source && input.role === 'secondary' ? [{ controller, input, source }] : [];
      }),
    );
  }

  get informers(): { source: Source; informer: Informer }[] {
    return this.state.sources.flatMap((source) => source.informers.map((informer) => ({ source, informer })));
  }

  source(id: string | undefined): Source | undefined {
    return this.once('sources', () => new Map(this.state.sources.map((each) => [each.id, each]))).get(
      id ?? '',
    );
  }

  primarySource(controller: Controller): Source | undefined {
    return primarySourceOf(this.state, controller);
  }

  /** Works something out once in this look, for all rules. */
  once<T>(key: string, compute: () => T): T {
    return this.verdicts.once(key, compute);
  }

  /** For how long every look has asked with this key. */
  ageOf(key: string): number {
    return this.state.now - this.memory.carry(`since ${key}`, () => this.state.now);
  }

  /** Whether the key has reached this age. Until it has, the look is unsettled. */
  hasLasted(key: string, milliseconds: number): boolean {
    const lasted = this.ageOf(key) >= milliseconds;
    if (!lasted) this.unsettled = true;
    return lasted;
  }

  read<R extends Route>(route: R, query: Query<R>): Promise<Answer<R> | undefined> {
    return this.verdicts.read(route, query);
  }

  /** A read that makes the probe walk `size` entries. The more there are, the longer its answer is reused. */
  scan<R extends Route>(route: R, query: Query<R>, size = 0): Promise<Answer<R> | undefined> {
    const key = JSON.stringify([route, query]);
    const seen = this.memory.carry(`history at ${key}`, () => ({ seq: -1 }));
    const { source } = query as { source?: string };
    const seq = source === undefined ? this.history.latest : this.history.latestAbout(source);
    const quiet = seen.seq === seq && this.info.capabilities.includes('events');
    return this.reuse(key, Math.max(size * SCAN_REUSE_MS_PER_ENTRY, quiet ? QUIET_SCAN_REUSE_MS : 0), () => {
      seen.seq = seq;
      return this.read(route, query);
    });
  }

  /** Gives the answer of an earlier look, until it is this old. */
  async reuse<T>(
    key: string,
    milliseconds: number,
    ask: () => Promise<T | undefined>,
  ): Promise<T | undefined> {
    const kept = this.memory.carry<{ at: number; answer?: T }>(key, () => ({ at: -Infinity }));
    if (this.state.now - kept.at >= milliseconds) {
      kept.answer = await ask();
      kept.at = this.state.now;
    }
    return kept.answer;
  }

  /** The controller's primaries with one of these troubles. One that is about to be troubled leaves the look unsettled. */
  async troubled<K extends Trouble['kind']>(controller: Controller, ...kinds: K[]): Promise<Troubled<K>[]> {
    const suspects = await this.verdicts.suspects(controller);
    // On a busy operator something has always just failed, so only what the first look saw is waited for.
    const firstLookAt = this.state.now - this.ageOf('the first look');
    if (suspects.some(({ verdict }) => verdict.suspect && (verdict.since ?? 0) <= firstLookAt))
      this.unsettled = true;
    return suspects.flatMap((judged) => {
      const { trouble } = judged.verdict;
      return trouble && kinds.includes(trouble.kind as K) ? [{ ...judged, trouble } as Troubled<K>] : [];
    });
  }

  /** The primary, if its controller's cache holds it. */
  async primary(controller: Controller, key: string): Promise<Primary | undefined> {
    const page = await this.read('primaries', { controller: controller.name, key });
    return page?.items.find((primary) => primary.cached);
  }

  /** Null when the store is known not to hold it. */
  async stored(source: Source, key: string): Promise<ObjectSummary | null | undefined> {
    const detail = await this.read('object', { source: source.id, key, brief: true });
    return detail && (detail.summary ?? null);
  }

  /** The objects that the source's primary index holds for a primary. */
  async indexed(source: Source, primary: string): Promise<string[] | undefined> {
    const index = primaryIndexOf(source)?.name;
    if (index === undefined) return undefined;
    const page = await this.read('index', { source: source.id, index, key: primary, members: MAX_LIMIT });
    const entry = page?.items[0];
    if (!entry) return page && [];
    return entry.count > entry.members.length ? undefined : entry.members;
  }

  /** The first finding about this source that may explain one of the rule that is running. */
  findingOn(source: Source | undefined, controller?: Controller): Finding | undefined {
    return this.possibleCauses().find(
      ({ subject }) =>
        source !== undefined &&
        subject?.sourceId === source.id &&
        (!controller || !subject.primaries || subject.controller === controller.name),
    );
  }

  /** Likewise, about one of these primaries. An error of one node is not explained by a fault in another. */
  findingFor(controller: Controller, primaries: string[], node?: string): Finding | undefined {
    const keys = new Set(primaries);
    return this.possibleCauses().find(
      ({ subject }) =>
        subject?.controller === controller.name &&
        (!node || !subject.node || subject.node === node) &&
        subject.primaries?.some((key) => keys.has(key)),
    );
  }

  private possibleCauses(): Finding[] {
    return this.findings.filter(({ rule, severity }) => severity !== 'hint' && this.mayExplain(rule));
  }
}
