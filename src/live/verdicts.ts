import { rootOf } from '../model/failure';
import { frameworkOf } from '../model/frameworks';
import { groupsOf } from '../model/groups';
import { verdictOf } from '../model/operator/judge';
import { suspectedLoops } from '../model/operator/loops';
import { whyOutOfReach } from '../model/operator/reach';
import { RecentHistory } from '../model/operator/recent-history';
import { CLEANUP_START_MS } from '../model/operator/rulings/deletion';
import { hasFailed } from '../model/operator/rulings/failure';
import { runningSince, STUCK_MS } from '../model/operator/rulings/progress';
import { primarySourceOf } from '../model/operator/topology';
import { isTroubled, type Judged, type RunningPrimary, worstFirst } from '../model/operator/verdict';
import type { Primary, RunStacks } from '../protocol/primaries';
import type { Answer, Query, Route } from '../protocol/routes';
import type { Controller, Info, State } from '../protocol/state';
import { NotKeptError, RefusedError } from './errors';
import { confirmedLoop } from './loops';
import { allItems } from './paging';
import type { Reader, Session } from './session';

/** Of the suspects that only the history names, how many of one kind are asked for by key. */
const SAMPLE = 10;
/** Past this many looping primaries, reading every page costs less than asking for each. */
const MAX_BY_KEY = 30;
/** The probe walks every primary to answer a filter. So 50,000 are searched every 10 s, and a few on every call. */
const REUSE_MS = { perPrimary: 0.2, perSuspect: 2, least: 100 };
/** When none was being deleted, none can be stuck in its deletion until this much later. */
const NO_DELETIONS_MS = CLEANUP_START_MS - 1500;

export function readVerdicts(reader: Reader): Promise<Verdicts> {
  return new VerdictTracker(reader).read();
}

const trackers = new WeakMap<Reader, VerdictTracker>();

/** The tracker that a session's views share with the diagnoser that keeps it current. */
export function trackerOf(session: Session): VerdictTracker {
  const tracker = trackers.get(session) ?? new VerdictTracker(session);
  trackers.set(session, tracker);
  return tracker;
}

/** Follows one operator's history, so that each call reads only what is new. */
export class VerdictTracker {
  private memory?: { instance: string; history: RecentHistory; searches: Searches };

  constructor(private readonly reader: Reader) {}

  async read(): Promise<Verdicts> {
    const [info, state] = await Promise.all([this.reader.read('info', {}), this.reader.read('state', {})]);
    const verdicts = this.at(info, state);
    await verdicts.history.catchUp((query) => verdicts.read('history', query), state);
    return verdicts;
  }

  /** Goes by the history that the last `read` saw. `reader` may remember the answers of the tracker's own. */
  at(info: Info, state: State, reader = this.reader): Verdicts {
    const { instance } = info;
    const rewound = this.reader.recordedFindings && state.now < (this.memory?.history.asOf ?? 0);
    if (this.memory?.instance !== instance || rewound)
      this.memory = { instance, history: new RecentHistory(), searches: new Map() };
    const { history, searches } = this.memory;
    return new Verdicts(reader, info, state, history, searches, () => whyOutOfReach(this.reader));
  }
}

interface Search {
  at: number;
  until: number;
  suspects: Judged[];
  /** The operator refused a part of it. */
  isPartial: boolean;
  /** When the operator last said that no primary is being deleted. */
  noDeletionsAt?: number;
}

type Searches = Map<string, Search>;

/** The verdicts on an operator's primaries at one moment. */
export class Verdicts {
  /** Controllers whose primaries could not be read. */
  readonly unread = new Set<string>();
  /** Why no primary can be judged, when the operator is out of reach. */
  readonly outOfReach?: string;
  private readonly answers = new Map<string, unknown>();

  constructor(
    private readonly reader: Reader,
    readonly info: Info,
    readonly state: State,
    readonly history: RecentHistory,
    private readonly searches: Searches,
    private readonly outOfReachNow: () => string | undefined,
  ) {
    this.outOfReach = outOfReachNow();
  }

  /** Undefined when the controller knows no such primary. */
  async of(controller: Controller, key: string): Promise<Judged | undefined> {
    const [primary] = (await this.read('primaries', { controller: controller.name, key }))?.items ?? [];
    return primary && this.judge(controller, primary);
  }

  /** Worst first. It reads every page of primaries. */
  async all(controller: Controller): Promise<Judged[]> {
    const cached = await allItems(this.reader, 'primaries', { controller: controller.name });
    const listed = new Set(cached.map(({ key }) => key));
    const uncached = (await this.troubled(controller)).filter(
      ({ primary }) => !primary.cached && !listed.has(primary.key),
    );
    return [...(await this.judgeEach(controller, cached)), ...uncached].sort(worstFirst);
  }

  /** Those that are stuck, failing or looping, worst first. It reads no primary that is at rest. */
  async troubled(controller: Controller): Promise<Judged[]> {
    return (await this.suspects(controller)).filter(({ verdict }) => isTroubled(verdict.state));
  }

  /** What the latest search found, by this or an earlier reading, for a heading that cannot wait for one. */
  lastTroubled(controller: Controller): Judged[] {
    return this.outOfReach ? [] : this.troubledWhenLastSeen(controller);
  }

  /** What the latest search found that ended while the operator was within reach. */
  troubledWhenLastSeen({ name, running }: Controller): Judged[] {
    const suspects = running ? (this.searches.get(name)?.suspects ?? []) : [];
    return suspects.filter(({ verdict }) => isTroubled(verdict.state));
  }

  /** The troubled primaries, and those that have just failed, are running or are being deleted. */
  suspects(controller: Controller): Promise<Judged[]> {
    return this.once(`suspects ${controller.name}`, async () => {
      const { now } = this.state;
      if (this.outOfReach || !controller.running) return [];
      const kept = this.searches.get(controller.name);
      if (kept && kept.at <= now && now < kept.until) {
        if (kept.isPartial) this.unread.add(controller.name);
        return kept.suspects.map((judged) => ({ ...judged, controller }));
      }
      const { noDeletionsAt: asked = Infinity } = kept ?? {};
      const skipsDeletions = asked < now && now - asked < NO_DELETIONS_MS;
      const found = await this.search(controller, skipsDeletions);
      const suspects = (await this.judgeEach(controller, found)).sort(worstFirst);
      if (this.outOfReachNow()) return suspects;
      const isPartial = this.unread.has(controller.name);
      const noDeletions = !isPartial && !found.some((each) => each.deletionTimestamp);
      const size = primarySourceOf(this.state, controller)?.size ?? 0;
      const reuse = size * REUSE_MS.perPrimary + suspects.length * REUSE_MS.perSuspect;
      this.searches.set(controller.name, {
        at: now,
        until: reuse < REUSE_MS.least ? now : now + reuse,
        suspects,
        isPartial,
        noDeletionsAt: noDeletions ? (skipsDeletions ? asked : now) : undefined,
      });
      return suspects;
    });
  }

  /** For a row that the caller has read itself. */
  async judge(controller: Controller, primary: Primary): Promise<Judged> {
    const { info, state, history } = this;
    const isOverdue = (since = Infinity) => state.now - since >= STUCK_MS;
    const known = history.latestRun(controller.name, primary.key);
    // The history may still hold an earlier primary of the same name.
    const latest = !known?.run.uid || !primary.uid || known.run.uid === primary.uid ? known : undefined;
    const source = primary.deletionTimestamp && primarySourceOf(state, controller);
    const verdict = verdictOf({
      info,
      state,
      controller,
      primary,
      outOfReach: this.outOfReach,
      latest,
      heardAt: source ? history.latestEvent(source.id, controller.name, primary.key)?.at : undefined,
      loop: latest && (await confirmedLoop(this, controller, latest)),
      stacks: isOverdue(runningSince(info, primary))
        ? await this.stacksOf(controller, primary.key)
        : undefined,
      behind:
        primary.phase === 'queued' && isOverdue(primary.queuedAt)
          ? await this.runningBeside(controller)
          : undefined,
    });
    return { controller, primary, verdict };
  }

  async stacksOf(controller: Controller, key: string): Promise<RunStacks | undefined> {
    return (await this.stacks(controller)).find(({ primary }) => primary === key);
  }

  /** Each question is asked once. Undefined means unknown: a source or a controller can go away between reads. */
  read<R extends Route>(route: R, query: Query<R>): Promise<Answer<R> | undefined> {
    return this.once(JSON.stringify([route, query]), () => this.reader.read(route, query).catch(ifUnknown));
  }

  once<T>(key: string, compute: () => T): T {
    if (!this.answers.has(key)) this.answers.set(key, compute());
    return this.answers.get(key) as T;
  }

  private async judgeEach(controller: Controller, primaries: Primary[]): Promise<Judged[]> {
    const judged: Judged[] = [];
    for (const primary of primaries) judged.push(await this.judge(controller, primary));
    return judged;
  }

  private async search(controller: Controller, skipsDeletions: boolean): Promise<Primary[]> {
    const { phases, name, oldestQueuedAt = Infinity } = controller;
    const { now } = this.state;
    const runs = this.history.latestRuns(name);
    const failed = runs.map(({ run }) => run).filter(({ outcome }) => outcome === 'failed');
    const looping = runs
      .filter((latest) => suspectedLoops(latest, this.history.asOf).length > 0)
      .map(({ run }) => run.primary);
    const timed = this.info.capabilities.includes('progress');
    const starved = now - oldestQueuedAt >= STUCK_MS;
    const mayDelete = controller.finalizer !== undefined || !frameworkOf(this.state).declaresFinalizer;
    const filters = [
      ...['failed', 'retrying'].filter((phase) => phases[phase]).map((phase) => ({ phase })),
      timed && !!phases.running && { phase: 'running' },
      starved
        ? { phase: 'queued' }
        : timed && !!phases.queued && failed.length > 0 && { phase: 'queued', failing: true },
      mayDelete && !skipsDeletions && { deleting: true },
      looping.length > MAX_BY_KEY && {},
    ].filter((filter) => filter !== false);
    const found = new Map<string, Primary>();
    for (const filter of filters)
      for (const primary of await this.list(controller, filter)) found.set(primary.key, primary);
    // A retry moves between phases while they are read, and a run can outlive its primary.
    const unlisted = failed.filter(({ primary }) => !found.has(primary));
    const keys = [
      ...groupsOf(unlisted, ({ error }) => error && rootOf(error).type)
        .slice(0, SAMPLE)
        .flatMap((group) => group.slice(0, SAMPLE).map(({ primary }) => primary)),
      ...looping.slice(0, MAX_BY_KEY),
      ...(starved ? (await this.stacks(controller)).map(({ primary }) => primary) : []),
    ];
    for (const key of keys.filter((each) => !found.has(each))) {
      const [primary] = (await this.read('primaries', { controller: name, key }))?.items ?? [];
      if (
        primary &&
        (primary.cached || primary.phase === 'running' || (hasFailed(primary) && primary.phase !== 'failed'))
      )
        found.set(key, primary);
    }
    return [...found.values()];
  }

  private list({ name }: Controller, filter: Partial<Query<'primaries'>>): Promise<Primary[]> {
    const query = { controller: name, ...filter };
    return this.once(`all ${JSON.stringify(query)}`, async () => {
      const primaries = await allItems(this.reader, 'primaries', query).catch(ifUnknown);
      if (!primaries) this.unread.add(name);
      return primaries ?? [];
    });
  }

  private async stacks({ name }: Controller): Promise<RunStacks[]> {
    if (!this.info.capabilities.includes('stacks')) return [];
    return (await this.read('stacks', { controller: name }))?.items ?? [];
  }

  /** The runs that hold the workers of the controller's pool, longest first. */
  private runningBeside({ name, workers }: Controller): Promise<RunningPrimary[]> {
    return this.once(`running ${name}`, async () => {
      const pool = this.state.controllers.filter(
        (each) => each.name === name || (workers?.pool !== undefined && each.workers?.pool === workers.pool),
      );
      const running: RunningPrimary[] = [];
      for (const controller of pool) {
        const primaries = await this.list(controller, { phase: 'running' });
        const all = await this.stacks(controller);
        for (const key of new Set([
          ...primaries.map((each) => each.key),
          ...all.map((each) => each.primary),
        ])) {
          const primary = primaries.find((each) => each.key === key);
          const since = primary && runningSince(this.info, primary);
          running.push({ controller, key, since, stacks: all.find((each) => each.primary === key) });
        }
      }
      return running.sort((a, b) => (a.since ?? 0) - (b.since ?? 0));
    });
  }
}

function ifUnknown(error: unknown): undefined {
  if (error instanceof RefusedError || error instanceof NotKeptError) return undefined;
  throw error;
}
