// The rules that the annotations of the Quarkus extension add to an operator's roles.
import type { AnnotatedRules, Grant, Insertion } from '../../../model/wiring';
import { stringOf } from '../evaluator/values';
import { annotationName, annotationsOf, attribute, elementsOf } from '../syntax/class-info';
import type { JavaFile } from '../syntax/java-file';
import type { Syntax } from '../syntax/syntax';
import type { Types } from '../types';
import { Analysis } from './analysis';

/** What `@CSVMetadata.PermissionRule` grants unless it names verbs. */
const DEFAULT_VERBS = ['get', 'list', 'watch', 'create', 'delete', 'patch', 'update'];

export function annotatedRulesIn(types: Types, file: JavaFile): AnnotatedRules | undefined {
  const buildFile = types.project.buildOf(file.path)?.file;
  if (!buildFile) return undefined;
  const grants = file.classes.flatMap((info) => {
    const analysis = new Analysis(types, info, undefined);
    const texts = (annotation: Syntax, name: string): string[] =>
      elementsOf(attribute(annotation, name)).map(
        (element) =>
          stringOf(analysis.setting(element).value) ??
          /^(?:RBACVerbs\.)?(GET|LIST|WATCH|CREATE|UPDATE|PATCH|DELETE)$/
            .exec(element.text)?.[1]
            ?.toLowerCase() ??
          '*',
      );
    return annotationsOf(info.node)
      .flatMap(rulesWithin)
      .map((rule): Grant => ({
        apiGroups: texts(rule, 'apiGroups'),
        resources: texts(rule, 'resources'),
        verbs: attribute(rule, 'verbs') ? texts(rule, 'verbs') : DEFAULT_VERBS,
        location: rule.location,
        spellings: elementsOf(attribute(rule, 'resources')).map(({ location }) => location),
        insertion: insertionBefore(rule),
      }));
  });
  return { buildFile, grants, open: file.syntaxError !== undefined || file.mentions(/@\s*RBAC\w*RoleRef\b/) };
}

function rulesWithin(node: Syntax): Syntax[] {
  const isRule = node.type === 'annotation' && /^(RBAC|Permission)Rule$/.test(annotationName(node));
  return isRule ? [node] : node.children.flatMap(rulesWithin);
}

/** Undefined for an attribute's only value, which has no braces to hold a second. */
function insertionBefore(rule: Syntax): Insertion | undefined {
  const inArray = rule.parent?.type === 'element_value_array_initializer';
  if (!inArray && rule.parent?.type !== 'modifiers') return undefined;
  const { file, start } = rule;
  return {
    location: file.location(start),
    syntax: { annotation: rule.field('name')!.text },
    before: '',
    after: `${inArray ? ',' : ''}${file.newline}${file.indentAt(start)}`,
  };
}
