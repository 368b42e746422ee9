import { groupsOf } from '../../model/groups';
import { changesOf } from '../../model/operator/loops';
import type { LatestRun } from '../../model/operator/recent-history';
import { versionIdOf } from '../../model/operator/streaks';
import { kindOf, sourcesOfWrite, subjectOf } from '../../model/operator/topology';
import { listOf, simpleName } from '../../model/wording';
import type { Write } from '../../protocol/history';
import type { Controller } from '../../protocol/state';
import { type Evidence, type LiveRule, SAMPLE } from '../engine/live/evidence';

const NEEDLESS_RUNS = 5;

export const live: LiveRule = {
  async *check(evidence) {
    for (const controller of evidence.state.controllers) {
      const looping = await evidence.troubled(controller, 'loop');
      for (const group of groupsOf(looping, ({ trouble: { loop }, verdict }) =>
        JSON.stringify([loop.write.plural, loop.write.subresource, verdict.node, verdict.code]),
      )) {
        const [{ primary, verdict, trouble }] = group;
        const { write, event } = trouble.loop;
        const [source] = sourcesOfWrite(evidence.state, controller, write);
        const fields = listOf(changesOf(event ?? {}).map(({ path }) => path));
        const others = listOf(group.slice(1).map((each) => each.primary.key));
        yield {
          severity: 'warning',
          message: `Each reconcile of ${kindOf(controller)} ${primary.key} writes ${source?.type.kind ?? write.plural} ${write.key}, and that write alone triggers the next, without end.${fields && ` What differs each time: ${fields}.`}${others && ` The same write loops for ${others}.`} Write the same value on every run, or write only when something has changed.`,
          subject: {
            ...subjectOf(controller, source, write.node),
            code: verdict.code,
            primaries: group.map((each) => each.primary.key),
            objects: group.flatMap((each) => each.trouble.loop.write.key ?? []),
          },
        };
      }
      const runs = evidence.history.latestRuns(controller.name);
      for (const group of groupsOf(await needless(evidence, controller, runs), ({ write }) => write.node)) {
        const [{ write }] = group;
        const objects = group.flatMap((each) => each.write.key ?? []);
        const [source] = sourcesOfWrite(evidence.state, controller, write);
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
  const event = await evidence.verdicts.updateOf(controller, write);
  return (
    event?.resourceVersion === write.resourceVersion && !!event?.changes && changesOf(event).length === 0
  );
}
