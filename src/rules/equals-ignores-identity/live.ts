import { groupsOf } from '../../model/groups';
import { kindOf, subjectOf } from '../../model/operator/topology';
import { simpleName } from '../../model/wording';
import { type LiveRule, SAMPLE } from '../engine/live/evidence';

export const live: LiveRule = {
  async *check(evidence) {
    for (const controller of evidence.state.controllers) {
      const collapsed = evidence.history.latestRuns(controller.name).flatMap(({ run }) =>
        run.lookups
          .filter(({ via, error }) => (via === 'primaryIndex' || via === 'reverseMapper') && !error)
          // A set keeps one of several equal objects. It never keeps none.
          .filter(({ foundCount, returnedCount }) => returnedCount > 0 && returnedCount < foundCount)
          .map((lookup) => ({ primary: run.primary, lookup })),
      );
      for (const group of groupsOf(collapsed, ({ lookup }) => lookup.type.className ?? lookup.type.kind)) {
        const current = [];
        for (const each of group.slice(0, SAMPLE))
          if (await evidence.primary(controller, each.primary)) current.push(each);
        if (!current[0]) continue;
        const { primary, lookup } = current[0];
        const { kind, className } = lookup.type;
        yield {
          severity: 'error',
          message: `A lookup for ${kindOf(controller)} ${primary} found ${lookup.foundCount} ${kind} objects in the cache and returned ${lookup.returnedCount}. The results go into a Set, and ${simpleName(className ?? kind)}.equals takes different objects for the same, so the operator acts as if the rest were missing. Make equals and hashCode include the metadata (callSuper = true with Lombok), or upgrade the library that defines the class.`,
          subject: {
            ...subjectOf(controller, evidence.source(lookup.source), lookup.node),
            kind,
            ...(className && { code: { className } }),
            part: 'equals',
            primaries: current.map((each) => each.primary),
            objects: lookup.found,
          },
        };
      }
    }
  },
};
