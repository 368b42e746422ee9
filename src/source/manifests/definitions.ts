import type { Definition } from '../../model/wiring';
import { documentsIn, textsAt } from './nodes';
import { DEFINITION } from './roles';
import { isTemplated } from './template';

/** The kinds that the CustomResourceDefinitions in a file define. */
export function readDefinitions(text: string): Definition[] {
  return documentsIn(text, (whole) => DEFINITION.test(whole) && withoutSchemas(whole)).flatMap((parsed) => {
    const [kind, group, plural, scope] = [['names', 'kind'], ['group'], ['names', 'plural'], ['scope']].map(
      (keys) => textsAt(parsed, parsed.document.contents, 'spec', ...keys).find((each) => !isTemplated(each)),
    );
    if (!kind || !group || !plural) return [];
    return { kind, group, plural, scope: scope === 'Cluster' ? 'cluster' : scope ? 'namespaced' : undefined };
  });
}

/** Schemas are nearly all of a definition, and say nothing of its names. Lines of a template go too. */
function withoutSchemas(text: string): string {
  let depth = Infinity;
  const lines = text.split('\n').filter((line) => {
    const indent = line.search(/\S/);
    if (indent < 0 || indent > depth || line.includes('{{')) return false;
    depth = line.startsWith('openAPIV3Schema:', indent) ? indent : Infinity;
    return true;
  });
  return lines.join('\n');
}
