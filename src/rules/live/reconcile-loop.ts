import type { Write } from '../../protocol/history';
import type { Controller, Source } from '../../protocol/state';
import { type Evidence, type LiveRule, SAMPLE } from './evidence';
import { groupsOf } from './groups';
import { holdsKindOf } from './own-objects';
import type { LatestRun } from './recent-history';
import type { Streak } from './streaks';
import { kindOf, listOf, simpleName, subjectOf } from './wording';

/** A reconciler may take several quick steps, each started by its last write. A loop goes on for longer. */
const LOOP_RUNS = 10;
const LOOP_MS = 4000;
const NEEDLESS_RUNS = 5;
const QUIET_MS = 3000;
/** What the server, and some versions of JOSDK, change on every write. */
const BOOKKEEPING =
  /^\/metadata\/(resourceVersion|generation|managedFields|annotations\/javaoperatorsdk\.io~1previous)/;

export const reconcileLoop: LiveRule = {
  id: 'reconcile-loop',
  async *check(evidence) {
    for (const controller of evidence.state.controllers) {
      const runs = evidence.history.latestRuns(controller.name);
      const looping = runs.flatMap(({ run, streaks: { selfTriggered: streak } }) =>
        streak && isLooping(evidence, streak, run.at) ? [{ primary: run.primary, write: streak.write }] : [],
      );
      for (const group of groupsOf(looping, ({ write }) => `${write.plural} ${write.node}`)) {
        const [{ primary, write }] = group;
        const { source, fields } = changesOf(evidence, controller, write);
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
        const { source } = changesOf(evidence, controller, write);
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
    if (!rewritten || rewritten.runs < NEEDLESS_RUNS) return [];
    const { write } = rewritten;
    const same = written.filter(
      (each) => each.key === write.key && each.resourceVersion === write.resourceVersion,
    );
    const noEffect =
      write.resourceVersion && (same.length > 1 || changesOf(evidence, controller, write).onlyBookkeeping);
    return noEffect ? [{ primary: run.primary, write }] : [];
  });
  const found = [];
  for (const suspect of suspects.slice(0, SAMPLE)) {
    if (await evidence.primary(controller, suspect.primary)) found.push(suspect);
  }
  return found;
}

function changesOf(
  evidence: Evidence,
  controller: Controller,
  write: Write,
): { source?: Source; fields: string[]; onlyBookkeeping: boolean } {
  const source = controller.inputs
    .map((input) => evidence.source(input.source))
    .find((each) => each && holdsKindOf(each, write));
  const event = source && evidence.history.latestEvent(source.id, controller.name, write.key ?? '');
  const fields = (event?.changes ?? []).map(({ path }) => path).filter((path) => !BOOKKEEPING.test(path));
  const isKnown = event?.changes !== undefined && event.resourceVersion === write.resourceVersion;
  return { source, fields, onlyBookkeeping: isKnown && fields.length === 0 };
}
