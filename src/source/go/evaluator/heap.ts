import type { Syntax } from '../project/syntax';
import type { GoType } from '../project/types';
import {
  type Cell,
  FALSE,
  isOpen,
  isZero,
  type List,
  NIL,
  optionsOf,
  type Struct,
  TRUE,
  type Value,
} from './values';

const MAX_OPTIONS = 6;
const MAX_IMPLEMENTATIONS = 16;
const MAX_ITEMS = 200;

/** What a branch wrote to cells that are older than it. */
export type Writes = Map<Cell, Value>;

/** Owns every write, so that a branch can be run, undone, and joined with the others. */
export class Heap {
  private clock = 0;
  private readonly journals: { began: number; before: Writes }[] = [];

  /** `lost` hears of each value that passes out of sight. */
  constructor(private readonly lost: (value: Value) => void) {}

  cell(value: Value, born = this.clock): Cell {
    return { value, born };
  }

  struct(type?: GoType, node?: Syntax, born = this.clock): Struct {
    return { kind: 'struct', type, node, fields: new Map(), open: { value: FALSE, born } };
  }

  zero(type?: GoType, born = this.clock): Struct {
    return { ...this.struct(type, undefined, born), zero: true };
  }

  unknown(type?: GoType, born = this.clock): Struct {
    return { kind: 'struct', type, fields: new Map(), open: { value: TRUE, born } };
  }

  write(cell: Cell, value: Value): void {
    const journal = this.journals.at(-1);
    if (journal && cell.born < journal.began && !journal.before.has(cell))
      journal.before.set(cell, cell.value);
    cell.value = value;
  }

  /** The cell of a field or entry. It comes to be on first use, with the value that it had all along. */
  slot(struct: Struct, name: string, type?: GoType, nilByDefault = struct.isMap): Cell {
    let cell = struct.fields.get(name);
    if (!cell) {
      const { born } = struct.open;
      const value = isOpen(struct) ? this.unknown(type, born) : nilByDefault ? NIL : this.zero(type, born);
      if (value.kind === 'struct') value.origin = { holder: struct, field: name };
      struct.fields.set(name, (cell = { value, born }));
    }
    return cell;
  }

  /** Runs a branch, and gives its writes instead of keeping them. */
  branch(run: () => void): Writes {
    const journal = { began: ++this.clock, before: new Map<Cell, Value>() };
    this.journals.push(journal);
    try {
      run();
      const writes: Writes = new Map();
      for (const cell of journal.before.keys()) writes.set(cell, cell.value);
      return writes;
    } finally {
      this.journals.pop();
      for (const [cell, value] of journal.before) cell.value = value;
    }
  }

  /** Makes each cell hold what any one of the branches left in it. */
  join(branches: Writes[]): void {
    const cells = new Set<Cell>();
    for (const writes of branches) for (const cell of writes.keys()) cells.add(cell);
    for (const cell of cells)
      this.write(cell, this.union(branches.map((writes) => writes.get(cell) ?? cell.value)));
  }

  union(values: Value[]): Value {
    if (values.length === 1) return values[0]!;
    const options: Value[] = [];
    for (const value of values)
      for (const option of optionsOf(value))
        if (!options.some((each) => same(each, option))) options.push(option);
    if (options.length === 1) return options[0]!;
    const lists = options.filter((option) => option.kind === 'list');
    if (lists.length > 0 && options.every((option) => option.kind === 'list' || isZero(option)))
      return this.list([...new Set(lists.flatMap(({ items }) => items))], true);
    if (options.length > 0 && options.length <= limitFor(options)) return { kind: 'either', options };
    for (const option of options) this.forget(option);
    return this.unknown();
  }

  list(items: Value[], uncertain?: boolean, node?: Syntax): List {
    if (items.length <= MAX_ITEMS) return { kind: 'list', items, uncertain, node };
    for (const item of items) this.forget(item);
    return { kind: 'list', items: [this.unknown()], uncertain: true };
  }

  /** Code that cannot be seen may now change the value, and all that it leads to. */
  forget(value: Value, seen = new Set<Value>()): void {
    if (seen.has(value)) return;
    seen.add(value);
    this.lost(value);
    if (value.kind === 'either') for (const option of value.options) this.forget(option, seen);
    else if (value.kind === 'list' || value.kind === 'tuple')
      for (const item of value.items) this.forget(item, seen);
    else if (value.kind === 'reference') this.forgetCell(value.cell, seen);
    else if (value.kind === 'struct') {
      if (!isOpen(value)) this.write(value.open, TRUE);
      for (const cell of value.fields.values()) this.forgetCell(cell, seen);
    }
  }

  /** Gives a struct new, unknown contents. What it held before is left as it was. */
  refill(struct: Struct): void {
    if (!isOpen(struct)) this.write(struct.open, TRUE);
    for (const [field, cell] of struct.fields) {
      const old = cell.value.kind === 'struct' ? cell.value : undefined;
      // What was unknown stays the same unknown, or each request in a branch would add an option to the field.
      if (old?.origin?.holder === struct && !old.zero && !old.isMap && !old.node) this.refill(old);
      else this.write(cell, { ...this.unknown(old?.type, cell.born), origin: { holder: struct, field } });
    }
  }

  /** Clients, managers and functions stay what they are: nothing swaps them behind an operator's back. */
  private forgetCell(cell: Cell, seen: Set<Value>): void {
    this.forget(cell.value, seen);
    if (optionsOf(cell.value).some(({ kind }) => kind !== 'struct' && kind !== 'term' && kind !== 'closure'))
      this.write(cell, this.unknown(undefined, cell.born));
  }

  copy(value: Value, copies = new Map<Value, Value>()): Value {
    if (value.kind === 'list') return { ...value, items: value.items.map((item) => this.copy(item, copies)) };
    if (value.kind === 'either') return this.union(value.options.map((option) => this.copy(option, copies)));
    if (value.kind !== 'struct') return value;
    const known = copies.get(value);
    if (known) return known;
    const copy: Struct = {
      ...value,
      fields: new Map(),
      keys: value.keys && new Map(value.keys),
      open: this.cell(value.open.value),
    };
    copies.set(value, copy);
    for (const [name, cell] of value.fields) copy.fields.set(name, this.cell(this.copy(cell.value, copies)));
    return copy;
  }
}

/** A switch that picks among the workspace's own types is followed further: each has code of its own. */
function limitFor(options: Value[]): number {
  if (options.length <= MAX_OPTIONS) return MAX_OPTIONS;
  const types = options.flatMap((each) =>
    each.kind === 'struct' && each.node ? (each.type?.spec ?? []) : [],
  );
  return new Set(types).size >= options.length - 1 ? MAX_IMPLEMENTATIONS : MAX_OPTIONS;
}

function same(a: Value, b: Value): boolean {
  return a === b || (a.kind === 'text' && b.kind === 'text' && a.text === b.text);
}
