import type { Syntax } from '../project/syntax';
import type { GoType } from '../project/types';

/** What an expression may be. A pointer to a struct is the struct itself. */
export type Value = Text | Flag | Nil | Struct | List | Closure | Term | Either | Reference | Tuple;

export interface Text {
  kind: 'text';
  text: string;
  node: Syntax;
  /** The literals that it is joined from, each with its offset in `text`. */
  pieces: { offset: number; literal: Syntax }[];
}

export interface Flag {
  kind: 'flag';
  value: boolean;
}

/** Also stands for a map entry that is absent. */
export interface Nil {
  kind: 'nil';
}

/**
 * A struct or a map. An open one has fields or entries that are not known, so an open struct with no fields is a
 * value of which nothing is known. A closed one with no fields is a zero value of any type.
 */
export interface Struct {
  kind: 'struct';
  type?: GoType;
  /** Where it is built. */
  node?: Syntax;
  fields: Map<string, Cell>;
  /** A map's keys, by the name of their entry in `fields`. */
  keys?: Map<string, Value>;
  isMap?: boolean;
  open: Cell;
  /** It was not written, but stands for a field or variable that nothing has set. */
  zero?: boolean;
  /** It is certain to be the struct itself, and no pointer to it. */
  byValue?: boolean;
  /** It stands for what a field of this struct held when it was first read. An item of a slice has no field. */
  origin?: { holder: Struct; field?: string };
}

/** A slice. Items that are not known appear as unknown values. */
export interface List {
  kind: 'list';
  items: Value[];
  /** Some items are there on some paths only, or stand for any number of them. */
  uncertain?: boolean;
  node?: Syntax;
}

export interface Closure {
  kind: 'closure';
  /** A function or method declaration, or a function literal. */
  node: Syntax;
  scope?: Scope;
  receiver?: Value;
}

/** A library's member, or the result of calling one, kept as it was written. */
export interface Term {
  kind: 'term';
  name: string;
  node: Syntax;
  /** Absent when it is named but not called. */
  args?: Value[];
  receiver?: Value;
}

export interface Either {
  kind: 'either';
  options: Value[];
}

/** A pointer to a variable or field that holds no struct. */
export interface Reference {
  kind: 'reference';
  cell: Cell;
}

export interface Tuple {
  kind: 'tuple';
  items: Value[];
}

/** A place that holds a value. Write it only through the heap. */
export interface Cell {
  value: Value;
  /** When its variable or struct came to be, by the heap's clock. */
  born: number;
}

export class Scope {
  readonly cells = new Map<string, Cell>();

  constructor(private readonly outer?: Scope) {}

  find(name: string): Cell | undefined {
    return this.cells.get(name) ?? this.outer?.find(name);
  }
}

export const NIL: Nil = { kind: 'nil' };
export const TRUE: Flag = { kind: 'flag', value: true };
export const FALSE: Flag = { kind: 'flag', value: false };

export function optionsOf(value: Value): Value[] {
  return value.kind === 'either' ? value.options : [value];
}

export function isOpen(struct: Struct): boolean {
  return struct.open.value !== FALSE;
}

/** Nil, or a value that nothing has set. */
export function isZero(value: Value): boolean {
  if (value.kind !== 'struct') return value.kind === 'nil';
  return (
    value.zero === true && !isOpen(value) && [...value.fields.values()].every((cell) => isZero(cell.value))
  );
}

/** The one thing that a value is when it is not nil, as after a check of the error that came with it. */
export function present(value: Value): Value {
  if (value.kind !== 'either') return value;
  const set = value.options.filter((option) => !isZero(option));
  return set.length === 1 ? set[0]! : value;
}

/** Undefined unless it is one known string. */
export function textOf(value: Value | undefined): string | undefined {
  if (value?.kind === 'text') return value.text;
  return value && isZero(value) ? '' : undefined;
}

/** The result of calling one of these library functions or methods. */
export function isCall(value: Value | undefined, ...names: string[]): value is Term & { args: Value[] } {
  return value?.kind === 'term' && value.args !== undefined && names.includes(value.name);
}

export function isStruct(value: Value | undefined, ...typeIds: string[]): value is Struct & { type: GoType } {
  return value?.kind === 'struct' && typeIds.includes(value.type?.id ?? '');
}
