import { groupsOf } from '../../model/groups';
import type { LatestRun } from '../../model/operator/recent-history';
import { type Streak, versionIdOf } from '../../model/operator/streaks';
import { holdsKindOf, kindOf, subjectOf } from '../../model/operator/topology';
import { listOf, simpleName } from '../../model/wording';
import type { EventEntry, Write } from '../../protocol/history';
import type { Controller, Source } from '../../protocol/state';
import { type Evidence, type LiveRule, SAMPLE } from '../engine/live/evidence';

/** A reconciler may take several quick steps, each started by its last write. A loop goes on for longer. */
const LOOP_RUNS = 10;
const LOOP_MS = 4000;
const NEEDLESS_RUNS = 5;
const QUIET_MS = 3000;
/** What the server, and some versions of JOSDK, change on every write. */
const BOOKKEEPING =
  /^\/metadata\/(resourceVersion|generation|managedFields|annotations\/javaoperatorsdk\.io~1previous)/;

export const live: LiveRule = {
  async *check(evidence) {
    for (const controller of evidence.state.controllers) {
      const runs = evidence.history.latestRuns(controller.name);
      const looping = runs.flatMap(({ run, streaks: { selfTriggered: streak } }) =>
        streak && isLooping(evidence, streak, run.at) ? [{ primary: run.primary, write: streak.write }] : [],
      );
      for (const group of groupsOf(looping, ({ write }) => `${write.plural} ${write.node}`)) {
        const [{ primary, write }] = group;
        const source = sourceOf(evidence, controller, write);
        const fields = (await changedFields(evidence, latestEventOf(evidence, controller, write))) ?? [];
        const subject = subjectOf(controller, source, write.node);
        yield {
          severity: 'warning',
          message: `Each reconcile of ${kindOf(controller)} ${primary} writes ${source?.type.kind ?? write.plural} ${write.key}, and that write alone triggers the next, without end.${fields.length > 0 ? ` What differs each time: ${listOf(fields)}.` : ''} Write the same value on every run, or write only when something has changed.`,
          subject: {
            ...subject,
            code: write.caller ?? subject.code,
            primaries: group.map((each) => each.primary),
            objects: group.flatMap((each) => each.write.key ?? []),
          },
        };
      }
      for (const group of groupsOf(await needless(evidence, controller, runs), ({ write }) => write.node)) {
        const [{ write }] = group;
        const objects = group.flatMap((each) => each.write.key ?? []);
        const source = sourceOf(evidence, controller, write);
        yield {
          severity: 'hint',
          message: `${simpleName(write.node ?? '')} writes ${source?.type.kind ?? write.plural} ${listOf(objects)} on every reconcile, and the write changes nothing. The desired object never matches the actual one, usually because the server defaults or rewrites a field. Give that field as the server stores it, or override match.`,
          subject: {
            ...subjectOf(controller, source, write.node),
            primaries: group.map((each) => each.primary),
            objects,
          },
        };
      }
    }
  },
};

function isLooping(evidence: Evidence, { runs, since }: Streak, lastAt: number): boolean {
  const period = (lastAt - since) / Math.max(1, runs - 1);
  if (evidence.state.now - lastAt > Math.max(QUIET_MS, 3 * period)) return false;
  const proven = runs >= LOOP_RUNS && lastAt - since >= LOOP_MS;
  if (!proven && runs > 2) evidence.unsettled = true;
  return proven;
}

/** Dependents that wrote in every recent run, the last time to no effect. */
async function needless(
  evidence: Evidence,
  controller: Controller,
  runs: LatestRun[],
): Promise<{ primary: string; write: Write }[]> {
  const suspects = runs.flatMap(({ run, streaks: { rewritten, written } }) => {
    if (!rewritten?.write.resourceVersion || rewritten.runs < NEEDLESS_RUNS) return [];
    const { write } = rewritten;
    const same = written.filter((each) => each === versionIdOf(write));
    return [{ primary: run.primary, write, keptVersion: same.length > 1 }];
  });
  const found = [];
  for (const group of groupsOf(suspects, ({ write }) => write.node)) {
    const sample = group.toSorted((a, b) => Number(b.keptVersion) - Number(a.keptVersion)).slice(0, SAMPLE);
    for (const { primary, write, keptVersion } of sample) {
      const noEffect = keptVersion || (await changedOnlyBookkeeping(evidence, controller, write));
      if (noEffect && (await evidence.primary(controller, primary))) found.push({ primary, write });
    }
  }
  return found;
}

async function changedOnlyBookkeeping(
  evidence: Evidence,
  controller: Controller,
  write: Write,
): Promise<boolean> {
  const event = latestEventOf(evidence, controller, write);
  return (
    event?.resourceVersion === write.resourceVersion && (await changedFields(evidence, event))?.length === 0
  );
}

function sourceOf(evidence: Evidence, controller: Controller, write: Write): Source | undefined {
  return controller.inputs
    .map((input) => evidence.source(input.source))
    .find((each) => each && holdsKindOf(each, write));
}

function latestEventOf(evidence: Evidence, controller: Controller, write: Write): EventEntry | undefined {
  const source = sourceOf(evidence, controller, write);
  return source && evidence.history.latestEvent(source.id, controller.name, write.key ?? '');
}

/** The rules follow a brief history, so the one event is read again, whole. Undefined when the probe cannot say. */
async function changedFields(evidence: Evidence, event?: EventEntry): Promise<string[] | undefined> {
  if (!event) return undefined;
  const query = { after: event.seq - 1, before: event.seq + 1 };
  const page = await evidence.reuse(`entry ${event.seq}`, Infinity, () => evidence.read('history', query));
  const [whole] = page?.items ?? [];
  const changes = whole?.type === 'event' ? whole.changes : undefined;
  return changes?.map(({ path }) => path).filter((path) => !BOOKKEEPING.test(path));
}
