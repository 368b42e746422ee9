import { kindOf } from '../../model/operator/topology';
import { describeFields, describeObjects } from '../../model/operator/writes/wording';
import { listOf } from '../../model/wording';
import type { LiveRule } from '../engine/live/evidence';
import { bySite, loopsOf, siteOf } from '../engine/live/writes';

export const live: LiveRule = {
  async *check(evidence) {
    for (const group of bySite(await loopsOf(evidence, 'echo'))) {
      const [{ controller, latest, streak }] = group;
      const { write, place, subject } = siteOf(evidence, group);
      const fields = describeFields(streak.paths);
      const others = listOf(group.slice(1).map((each) => each.latest.run.primary));
      const { echoes } = latest.streaks;
      const rewritten = [...(echoes?.values() ?? [])]
        .filter((each) => each.runs > 1 && each.write.plural === write.plural)
        .map((each) => each.write.key ?? '');
      const objects = describeObjects(evidence.state, write, [...new Set([write.key ?? '', ...rewritten])]);
      yield {
        severity: 'warning',
        message: `Each reconcile of ${kindOf(controller)} ${latest.run.primary} writes ${rewritten.length > 1 ? 'some of ' : ''}${objects}${place}, and that write alone triggers the next, without end.${fields && ` What differs each time: ${fields}.`}${others && ` The same write loops for ${others}.`} Write the same value on every run, or write only when something has changed.`,
        subject,
      };
    }
  },
};
