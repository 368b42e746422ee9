// Whether a client's Config leads to the operator's own cluster and account.
import type { Syntax } from '../syntax/syntax';

/** What tunes a client, and changes neither its server nor its user. */
const TUNING =
  /^(build|with(Namespace|UserAgent|TrustCerts|Http2Disable|\w*(Timeout|Interval|Limit)|MaxConcurrent\w+))$/;

/** It is made, in place or in a variable used for nothing else, from what the environment configures. */
export function isOwnConfig(node: Syntax | undefined): boolean {
  const args = node?.field('arguments')?.children ?? [];
  switch (node?.type) {
    case 'object_creation_expression':
      return /(^|\.)ConfigBuilder$/.test(node.field('type')?.text ?? '') && args.every(isOwnConfig);
    case 'method_invocation': {
      const name = node.field('name')?.text ?? '';
      if (name === 'autoConfigure') return args[0]?.type === 'null_literal';
      return TUNING.test(name) && isOwnConfig(node.field('object'));
    }
    case 'identifier':
      return isOwnConfig(soleValueOf(node));
    default:
      return false;
  }
}

function soleValueOf(variable: Syntax): Syntax | undefined {
  const body = variable.closest('method_declaration', 'constructor_declaration');
  const mentions = [...(body?.code.matchAll(/[\w$]+/g) ?? [])].filter(([word]) => word === variable.text);
  if (!body || mentions.length !== 2) return undefined;
  const declarator = body.innermostAt(body.start + mentions[0]!.index).parent;
  const isBefore = declarator?.type === 'variable_declarator' && declarator.end <= variable.start;
  return isBefore ? declarator.field('value') : undefined;
}
