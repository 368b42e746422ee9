// Where one running function calls the next, which a frame does not keep, and where the call's error is tested.
import { memoized } from '../../../model/memoized';
import { perNode, type Syntax } from '../project/syntax';

const callsByName = perNode((caller) =>
  memoized((name: string) => {
    const word = new RegExp(`\\b${name}\\b`);
    return [...caller.holding(word)].filter(
      (node) => node.type === 'call_expression' && word.test(node.field('function')!.text.split('.').at(-1)!),
    );
  }),
);

/** Empty for a function literal, and for a function that is called through a variable. */
export function callsOf(caller: Syntax, callee: Syntax): Syntax[] {
  const name = callee.field('name')?.text;
  return name ? callsByName(caller)(name) : [];
}

/** The `if` that has this assignment in its head, or else the statement after it. */
export function testAfter(assignment: Syntax | undefined): Syntax | undefined {
  const parent = assignment?.parent;
  return parent?.type === 'if_statement'
    ? parent
    : parent?.children[parent.children.indexOf(assignment!) + 1];
}
