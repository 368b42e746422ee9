import type { GoPackage } from '../project/project';
import type { Syntax } from '../project/syntax';
import { qualify } from '../project/types';
import { evaluate } from './expressions';
import type { Machine } from './machine';
import { FALSE, NIL, Scope, TRUE, type Value } from './values';

const predeclared = new Map<string, Value>([
  ['true', TRUE],
  ['false', FALSE],
  ['nil', NIL],
]);

const libraryStrings = new Map([
  ['cache.AllNamespaces', ''],
  ['metav1.NamespaceAll', ''],
  ['metav1.NamespaceNone', ''],
  ['metav1.NamespaceDefault', 'default'],
  ['metav1.NamespaceSystem', 'kube-system'],
  ['metav1.ObjectNameField', 'metadata.name'],
  ['k8s.io/api/core/v1.NamespaceAll', ''],
  ['k8s.io/api/core/v1.NamespaceDefault', 'default'],
  ['metav1.LabelSelectorOpIn', 'In'],
  ['metav1.LabelSelectorOpNotIn', 'NotIn'],
  ['metav1.LabelSelectorOpExists', 'Exists'],
  ['metav1.LabelSelectorOpDoesNotExist', 'DoesNotExist'],
  ['selection.In', 'in'],
  ['selection.NotIn', 'notin'],
  ['selection.Equals', '='],
  ['selection.DoubleEquals', '=='],
  ['selection.NotEquals', '!='],
  ['selection.Exists', 'exists'],
  ['selection.DoesNotExist', '!'],
]);

/** Undefined when the name is a type or a built-in function, or cannot be found. */
export function readName(m: Machine, node: Syntax, scope: Scope): Value | undefined {
  const name = node.text;
  const found =
    scope.find(name)?.value ?? predeclared.get(name) ?? readGlobal(m, m.project.packageOf(node.file), name);
  if (found) return found;
  for (const [alias, imported] of m.project.imports(node.file)) {
    const local = alias.startsWith('.') && m.project.packageAt(imported, node.file);
    const value = local && readGlobal(m, local, name);
    if (value) return value;
  }
  return undefined;
}

/** Whether the node names a constant of one of the workspace's packages. */
export function isConstant(m: Machine, node: Syntax, scope: Scope): boolean {
  const [qualifier, member] = node.type === 'selector_expression' ? node.children : [];
  const imported = importOf(m, qualifier, scope);
  const isOwn = node.type === 'identifier' && !scope.find(node.text);
  const within = isOwn
    ? m.project.packageOf(node.file)
    : imported && m.project.packageAt(imported, node.file);
  return !!within && m.project.declaration(within, (member ?? node).text)?.type === 'const_spec';
}

/** The import path, when the node is the name of a package. */
export function importOf(m: Machine, node: Syntax | undefined, scope: Scope): string | undefined {
  if (node?.type !== 'identifier' && node?.type !== 'package_identifier') return undefined;
  return scope.find(node.text) ? undefined : m.project.imports(node.file).get(node.text);
}

export function readImported(m: Machine, imported: string, name: string, node: Syntax): Value | undefined {
  const local = m.project.packageAt(imported, node.file);
  if (local) return readGlobal(m, local, name);
  const id = qualify(imported, name);
  const text = libraryStrings.get(id);
  return text === undefined
    ? { kind: 'term', name: id, receiver: undefined, args: undefined, node }
    : { kind: 'text', text, node, pieces: [] };
}

function readGlobal(m: Machine, within: GoPackage, name: string): Value | undefined {
  const globals = globalsOf(m, within);
  const known = globals.get(name);
  // Each use gets its own copy of a map or struct, so that what one function adds does not show in all the others.
  if (known) return m.heap.copy(known);
  const node = m.project.declaration(within, name);
  if (node?.type === 'function_declaration')
    return { kind: 'closure', node, scope: undefined, receiver: undefined };
  if (node?.type !== 'const_spec' && node?.type !== 'var_spec') return undefined;
  const unknown = m.heap.unknown(m.types.resolve(node.field('type')));
  globals.set(name, unknown);
  const initial = node.field('value')?.children[node.fields('name').findIndex(({ text }) => text === name)];
  if (initial && (node.type === 'const_spec' || countWrites(m, within, name, node) === 0))
    globals.set(name, evaluate(m, initial, new Scope()));
  return m.heap.copy(globals.get(name)!);
}

/** A variable that one statement fills with a client or the like holds that from then on. */
export function writeGlobal(m: Machine, target: Syntax, value: Value): void {
  const within = m.project.packageOf(target.file);
  const spec = value.kind === 'term' ? m.project.declaration(within, target.text) : undefined;
  if (spec?.type === 'var_spec' && !spec.field('value') && countWrites(m, within, target.text, spec) === 1)
    globalsOf(m, within).set(target.text, value);
}

function globalsOf(m: Machine, within: GoPackage): Map<string, Value> {
  let globals = m.globals.get(within);
  if (!globals) m.globals.set(within, (globals = new Map<string, Value>()));
  return globals;
}

/** The places, other than its declaration, that may write the variable. A local of the same name counts too. */
function countWrites(m: Machine, within: GoPackage, name: string, spec: Syntax): number {
  let count = writeCounters.get(name);
  if (!count) writeCounters.set(name, (count = writeCounter(name)));
  const files = /^\p{Lu}/u.test(name) ? within.module.files : within.files;
  const inOwnFile = writesTo(name, spec.file.text).filter((index) => index < spec.start || index > spec.end);
  return files.reduce(
    (sum, file) => sum + (file === spec.file.path ? inOwnFile.length : m.project.derived(file, count)),
    0,
  );
}

/** The project keeps an answer by the function that gave it. */
const writeCounters = new Map<string, (text: string) => number>();

function writeCounter(name: string): (text: string) => number {
  return (text) => writesTo(name, text).length;
}

function writesTo(name: string, text: string): number[] {
  if (!text.includes(name)) return [];
  const writes = new RegExp(
    `&(\\w+\\.)?${name}\\b|\\b${name}(\\[.*\\]|(\\.\\w+)+|(, *\\w+)+)? *\\+?=(?!=)|(Copy|delete)\\((\\w+\\.)?${name},`,
    'g',
  );
  return [...text.matchAll(writes)].map(({ index }) => index);
}
