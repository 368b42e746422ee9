import { perNode, specsOf, type Syntax } from '../project/syntax';
import { zeroOf } from './calls';
import { returnsError } from './conditions';
import { runIf, runLoop, runSwitch } from './control';
import { overwrite, stored } from './copies';
import { concatenate, evaluate, evaluateMany, withType } from './expressions';
import type { Machine } from './machine';
import { entryCells, fieldCells, writeCells } from './members';
import { importOf, writeGlobal } from './names';
import { type Cell, Scope, type Value } from './values';

type Jump = 'break' | 'continue';

/** How a statement ends: the next one runs, a case, loop or switch is left, or the function returns. */
export type Flow = 'next' | 'fallthrough' | Jump | `${Jump | 'goto'} ${string}` | 'return';

const endsProgram = perNode(({ text }) => /^(panic|os\.Exit|k?log\.Fatal\w*)\(/.test(text));

/** Runs a block, or the body of a case. */
export function runBlock(m: Machine, block: Syntax | undefined, outer: Scope): Flow {
  const list = block?.children.at(-1);
  if (list?.type !== 'statement_list') return 'next';
  const scope = new Scope(outer);
  const statements = list.children;
  const { loops } = m;
  let flow: Flow = 'next';
  for (let at = 0; at < statements.length; at++) {
    const statement = statements[at]!;
    if (statement.type === 'labeled_statement') flow = reachLabel(m, statement, flow);
    if (flow === 'next') flow = runStatement(m, statement, scope);
    if (flow !== 'next' && m.frame.jumps.length === 0) break;
  }
  m.loops = loops;
  return flow;
}

function reachLabel(m: Machine, statement: Syntax, before: Flow): Flow {
  const { jumps } = m.frame;
  const label = statement.children[0]!.text;
  const flow = jumps.includes(label) ? 'next' : before;
  m.frame.jumps = jumps.filter((each) => each !== label);
  if (flow === 'next' && isJumpedBackTo(statement)) m.loops++;
  return flow;
}

const isJumpedBackTo = perNode(({ file, start, parent, children: [label] }) =>
  new RegExp(`\\bgoto\\s+${label!.text}\\b`).test(file.text.slice(start, parent!.end)),
);

export function runStatement(m: Machine, node: Syntax | undefined, scope: Scope): Flow {
  if (!node) return 'next';
  switch (node.type) {
    case 'if_statement':
      return runIf(m, node, scope);
    case 'block':
      return runBlock(m, node, scope);
    case 'short_var_declaration':
    case 'assignment_statement':
    case 'receive_statement':
      runAssignment(m, node, scope);
      return 'next';
    case 'return_statement':
      return runReturn(m, node, scope);
    case 'expression_statement':
      evaluate(m, node.children[0], scope);
      return endsProgram(node) ? 'return' : 'next';
    case 'for_statement':
      return runLoop(m, node, scope);
    default:
      return runRarer(m, node, scope);
  }
}

function runRarer(m: Machine, node: Syntax, scope: Scope): Flow {
  const first = node.children[0];
  switch (node.type) {
    case 'labeled_statement':
      return runStatement(m, node.children[1], scope);
    case 'expression_switch_statement':
    case 'type_switch_statement':
    case 'select_statement':
      return runSwitch(m, node, scope);
    case 'break_statement':
      return first ? `break ${first.text}` : 'break';
    case 'continue_statement':
      return first ? `continue ${first.text}` : 'continue';
    case 'goto_statement':
      // What lies behind has been run once, as the body of a loop is.
      m.frame.jumps.push(first?.text ?? '');
      return `goto ${first?.text ?? ''}`;
    case 'fallthrough_statement':
      return 'fallthrough';
    case 'go_statement':
      m.eventually(() => evaluate(m, first, scope));
      break;
    case 'defer_statement':
      m.frame.deferred.push(() => m.eventually(() => evaluate(m, first, scope)));
      break;
    case 'send_statement':
      m.heap.forget(evaluate(m, node.field('value'), scope));
      break;
    case 'var_declaration':
    case 'const_declaration':
      for (const spec of specsOf(node)) declareSpec(m, spec, scope);
  }
  return 'next';
}

function runReturn(m: Machine, node: Syntax, scope: Scope): Flow {
  const { frame } = m;
  const list = node.children[0];
  const values = list ? valuesOf(m, list, scope, RETURNED) : frame.namedResults.map(({ value }) => value);
  frame.results.push(values);
  if (values.length > 1 && returnsError(node)) frame.failures.push(values);
  return 'return';
}

/** In place of the number of variables that take the values. */
const RETURNED = -1;

function valuesOf(m: Machine, list: Syntax | undefined, scope: Scope, wanted: number): Value[] {
  const nodes = list?.type === 'expression_list' ? list.children : list ? [list] : [];
  const values = new Array<Value>(nodes.length);
  for (let at = 0; at < nodes.length; at++) {
    const node = nodes[at]!;
    const value =
      nodes.length > 1
        ? evaluate(m, node, scope)
        : (evaluateMany(m, node, scope, wanted === 2) ?? m.heap.unknown());
    if (value.kind === 'tuple' && nodes.length === 1) return value.items;
    // A variable that is returned needs no copy: its function ends.
    values[at] = wanted === RETURNED && node.type === 'identifier' ? value : stored(m, value, node);
  }
  return values;
}

function declareSpec(m: Machine, spec: Syntax, scope: Scope): void {
  const [names, type, initial] = [spec.fields('name'), spec.field('type'), spec.field('value')];
  const values = valuesOf(m, initial, scope, names.length);
  names.forEach((name, at) => {
    const value = initial || spec.type === 'const_spec' ? (values[at] ?? m.heap.unknown()) : zeroOf(m, type);
    m.declare(scope, name.text, withType(m, value, m.types.resolve(type)));
  });
}

function runAssignment(m: Machine, node: Syntax, scope: Scope): void {
  const targets = node.field('left')?.children ?? [];
  const values = valuesOf(m, node.field('right'), scope, targets.length);
  const { operator } = node;
  for (let at = 0; at < targets.length; at++) {
    const target = targets[at]!;
    let value = values[at] ?? m.heap.unknown();
    if (operator === ':=' && !scope.own(target.text)) m.declare(scope, target.text, value);
    else if (target.text !== '_') {
      if (operator === '+=' && m.loops === 0)
        value = concatenate([evaluate(m, target, scope), value], node) ?? m.heap.unknown();
      else if (operator !== '=' && operator !== ':=') value = m.heap.unknown();
      assign(m, target, value, scope);
    }
  }
}

function assign(m: Machine, target: Syntax, value: Value, scope: Scope): void {
  if (target.type === 'identifier') {
    const cell = scope.find(target.text);
    if (cell) return overwrite(m, cell, value);
    writeGlobal(m, target, value);
  }
  const operand = target.type === 'index_expression' ? target.field('operand') : undefined;
  const holder = operand && /^[\w.]+$/.test(operand.text) ? evaluate(m, operand, scope) : undefined;
  if (holder?.kind !== 'list') return writeCells(m, cellsOf(m, target, scope), value);
  // A slice is a value here, so its variable gets a new one. The item may have replaced any that were known.
  m.heap.forget(holder);
  writeCells(m, cellsOf(m, operand!, scope), m.heap.list([value, m.heap.unknown()], true));
}

/** Empty when the target is out of sight. */
function cellsOf(m: Machine, target: Syntax, scope: Scope): Cell[] {
  const operand = target.children[0];
  const member = target.children[1];
  if (target.type === 'identifier') {
    const cell = scope.find(target.text);
    return cell ? [cell] : [];
  }
  if (target.type === 'parenthesized_expression' && operand) return cellsOf(m, operand, scope);
  if (importOf(m, operand, scope) !== undefined) return [];
  const holder = evaluate(m, operand, scope);
  if (target.type === 'selector_expression') return fieldCells(m, holder, member?.text ?? '');
  if (target.type === 'index_expression') return entryCells(m, holder, evaluate(m, member, scope));
  if (holder.kind === 'reference') return [holder.cell];
  m.heap.forget(holder);
  return [];
}
