import * as path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { overlaps } from '../check/ranges';
import { grouped } from '../model/counts';
import type { Finding } from '../model/finding';
import { groupsOf } from '../model/groups';
import type { Wiring } from '../model/wiring';
import { listOf } from '../model/wording';

/**
 * A finding about a selector is where the selector is used. Its text may be typed elsewhere, in a constant that many
 * files share, so the editor marks that too: once for each rule, with the uses as related places.
 */
export function selectorMarks(findings: readonly Finding[], { selectors, controllers }: Wiring): Finding[] {
  const uses = [
    ...selectors,
    ...controllers.flatMap(({ sources }) => sources.flatMap((each) => each.labelSelector ?? [])),
  ];
  const marks = findings.flatMap((finding) => {
    const at = finding.location;
    const use = at && uses.find(({ location }) => isDeepStrictEqual(location, at));
    if (!at || !use) return [];
    const elsewhere = use.pieces.filter(({ location }) => !overlaps(location, at));
    return elsewhere.map(({ location }) => ({ finding, at, location }));
  });
  return groupsOf(marks, ({ finding, location }) => JSON.stringify([finding.rule, location])).map((group) => {
    const [{ finding, location }] = group;
    const files = listOf(group.map(({ at }) => path.basename(at.file)));
    const others = group.length > 1 ? ` ${grouped(group.length - 1)} more like it.` : '';
    return {
      ...finding,
      location,
      message: `This selector is used in ${files}. ${finding.message}${others}`,
      related: group.map(({ at, finding: { message } }) => ({ location: at, message })),
    };
  });
}
