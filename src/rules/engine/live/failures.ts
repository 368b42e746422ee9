import { chainOf, rootOf, textOf, type Thrown } from '../../../model/failure';
import type { Subject } from '../../../model/finding';
import { type Group, groupsOf } from '../../../model/groups';
import { ownFrame } from '../../../model/operator/frames';
import { subjectOf } from '../../../model/operator/topology';
import type { ReconcileEntry } from '../../../protocol/history';
import type { Primary } from '../../../protocol/primaries';
import type { Controller, Source } from '../../../protocol/state';
import { type Evidence, SAMPLE } from './evidence';

/** A primary whose latest run failed. */
export interface Failing {
  controller: Controller;
  primary: Primary;
  /** Absent when the history no longer holds it. */
  run?: ReconcileEntry;
}

/** One exception in the failure of a run. */
export interface Throw extends Failing {
  thrown: Thrown;
  node?: string;
}

/** A sample of the failing primaries of every controller, with each distinct failure in the history represented. */
export function failingPrimaries(evidence: Evidence): Promise<Failing[]> {
  return evidence.once('failing', async () => {
    const failing: Failing[] = [];
    for (const controller of evidence.state.controllers) {
      const found = new Map<string, Primary>();
      for (const phase of ['failed', 'retrying']) {
        for (const primary of await primariesInPhase(evidence, controller, phase))
          found.set(primary.key, primary);
      }
      // A retry that is running is in neither phase.
      const failed = evidence.history
        .latestRuns(controller.name)
        .filter(({ run }) => run.outcome === 'failed');
      const kinds = groupsOf(failed, ({ run }) => run.error && rootOf(run.error).type).slice(0, SAMPLE);
      for (const { run } of kinds.flatMap((group) => group.slice(0, SAMPLE))) {
        const primary = found.get(run.primary) ?? (await evidence.primary(controller, run.primary));
        if (primary?.lastError) found.set(primary.key, primary);
      }
      for (const primary of found.values()) {
        const run = evidence.history.latestRun(controller.name, primary.key)?.run;
        failing.push({ controller, primary, run: run?.outcome === 'failed' ? run : undefined });
      }
    }
    return failing;
  });
}

export async function primariesInPhase(
  evidence: Evidence,
  controller: Controller,
  phase: string,
): Promise<Primary[]> {
  if (!controller.phases[phase]) return [];
  const query = { controller: controller.name, phase, limit: SAMPLE };
  const page = await evidence.scan('primaries', query, evidence.primarySource(controller)?.size);
  return page?.items.filter((primary) => primary.cached) ?? [];
}

/** The failing primaries that threw a matching exception, grouped by controller, node and `keyOf`: by default, what matched. */
export async function throwsMatching(
  evidence: Evidence,
  pattern: RegExp,
  keyOf: (found: Throw) => unknown = ({ thrown }) => pattern.exec(textOf(thrown))?.[0],
): Promise<Group<Throw>[]> {
  const found = (await failingPrimaries(evidence)).flatMap((failing): Throw[] => {
    const { primary, run } = failing;
    const latest = run?.runs ?? [...(primary.runs ?? [])].sort((a, b) => b.at - a.at).slice(0, 1);
    const places = [
      ...latest.flatMap(({ nodes }) => nodes.map(({ name, error }) => ({ node: name, error }))),
      { node: undefined, error: primary.lastError ?? run?.error },
    ];
    const matches = places.flatMap(({ node, error }) => {
      // Wrappers repeat the message of what they wrap, so the innermost match is the one that was thrown.
      const thrown = chainOf(error).findLast((each) => pattern.test(textOf(each)));
      return thrown ? [{ ...failing, thrown, node }] : [];
    });
    return matches.length > 1 ? matches.filter(({ node }) => node !== undefined) : matches;
  });
  return groupsOf(found, (each) => JSON.stringify([each.controller.name, each.node, keyOf(each)]));
}

/** Points at the line of the operator's own code that threw, if there is one. */
export function subjectOfThrows(group: Group<Throw>, source?: Source): Subject {
  const [{ controller, thrown, node }] = group;
  const subject = subjectOf(controller, source, node);
  return {
    ...subject,
    code: ownFrame(thrown.frames, controller.code) ?? subject.code,
    primaries: keysOf(group),
  };
}

export function keysOf(group: Failing[]): string[] {
  return group.map(({ primary }) => primary.key);
}
