import { kindOf } from '../../model/operator/topology';
import { describeObjects } from '../../model/operator/writes/wording';
import { listOf } from '../../model/wording';
import type { LiveRule } from '../engine/live/evidence';
import { bySite, loopsOf, siteOf } from '../engine/live/writes';

export const live: LiveRule = {
  async *check(evidence) {
    for (const group of bySite(await loopsOf(evidence, 'echo'))) {
      const [{ controller, latest, streak }] = group;
      const { write, place, subject } = siteOf(evidence, group);
      const fields = listOf(streak.paths);
      const others = listOf(group.slice(1).map((each) => each.latest.run.primary));
      yield {
        severity: 'warning',
        message: `Each reconcile of ${kindOf(controller)} ${latest.run.primary} writes ${describeObjects(evidence.state, write)}${place}, and that write alone triggers the next, without end.${fields && ` What differs each time: ${fields}.`}${others && ` The same write loops for ${others}.`} Write the same value on every run, or write only when something has changed.`,
        subject,
      };
    }
  },
};
