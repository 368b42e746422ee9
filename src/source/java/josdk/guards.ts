import type { Machine } from '../evaluator/machine';
import type { Syntax } from '../syntax/syntax';

const SETTING =
  /enable|disable|support|available|installed|openshift|feature|flag|config(?!map)|conf\b|settings?\b|options?\b|getenv|propert|ApiGroup|mode\b/i;
const OBJECT_TEST =
  /\bnull\b|Null\(|\.is(Present|Empty)\(|\.get(Spec|Status|Metadata|Code)\(|equals\(|MarkedForDeletion/;

/** Whether the way in which the operator is installed may keep the running code from making this call, or it expects a 403. */
export function isConditional({ guards }: Machine, at: Syntax): boolean {
  const clauses =
    at.closest('try_statement', 'try_with_resources_statement')?.childrenOf('catch_clause') ?? [];
  return (
    clauses.some(({ code }) => /\b403\b|FORBIDDEN/.test(code)) ||
    guards.some(
      ({ condition: { code }, passed }) => SETTING.test(code) || !(passed ?? OBJECT_TEST.test(code)),
    )
  );
}

/** Whether the running code deals with a failure, or with something that is absent or not ready. */
export function isWaiting({ guards, stack }: Machine, at: Syntax): boolean {
  const isLacking = ({ parent, code }: Syntax): boolean => {
    const branch = parent?.field('consequence');
    const isInside = branch?.file === at.file && branch.start <= at.start && at.end <= branch.end;
    return isInside && /==\s*null|\.isEmpty\(|!\s*[\w.()]*(Ready|Present)/.test(code);
  };
  return (
    at.closest('catch_clause') !== undefined ||
    stack[0]?.parent?.field('name')?.text === 'updateErrorStatus' ||
    guards.some(({ condition }) => isLacking(condition))
  );
}
