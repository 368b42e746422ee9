import { kindOf, nodesOf } from '../../model/operator/topology';
import { listOf, simpleName } from '../../model/wording';
import { unregisteredInCleanup } from '../activation-breaks-cleanup/live';
import type { LiveRule } from '../engine/live/evidence';
import { keysOf, subjectOfThrows } from '../engine/live/failures';
import { NO_SOURCE } from './signatures';
import { missingSources, typeWanted } from './throws';

export const live: LiveRule = {
  async *check(evidence) {
    for (const group of await missingSources(evidence)) {
      const [first] = group;
      if (unregisteredInCleanup(first)) continue;
      const { controller, thrown } = first;
      const kind = typeWanted(first);
      const name = NO_SOURCE.pattern.exec(thrown.message ?? '')?.[2];
      const known = evidence.links.filter(
        (link) => link.controller === controller && link.source.type.kind === kind,
      );
      const gated = nodesOf(controller).find(
        ({ type, conditions }) => conditions.activation && type?.kind === kind,
      );
      const mistaken = nodesOf(controller).find(
        ({ code }) => code?.className && simpleName(code.className) === kind,
      );
      let advice = 'Register an event source for that type.';
      if (name && known.length > 0)
        advice = `Use one that exists: ${listOf(known.map(({ source }) => `"${source.name}"`))}.`;
      else if (mistaken)
        advice = `${kind} is a dependent: ask for the class of its resource${mistaken.type ? `, ${mistaken.type.kind}` : ''}.`;
      else if (gated)
        advice = `The source of ${simpleName(gated.name)} exists only while its activation condition holds: check that first.`;
      yield {
        severity: 'error',
        message: `${controller.name} looks up ${kind ?? 'a type'}, but has no event source ${name ? `named "${name}" ` : ''}for it, so ${kindOf(controller)} ${listOf(keysOf(group))} fails. ${advice}`,
        subject: { ...subjectOfThrows(group), kind, part: 'lookup' },
      };
    }
  },
};
