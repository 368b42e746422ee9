import type { Location } from '../../../model/location';
import type { CacheSelector, Namespaces, Read, ResourceClass, SelectorUse } from '../../../model/wiring';
import { asList } from '../evaluator/builtins';
import type { LibraryCall, Machine } from '../evaluator/machine';
import { entriesOf, knownField } from '../evaluator/members';
import {
  type Cell,
  FALSE,
  isCall,
  isOpen,
  isZero,
  NIL,
  optionsOf,
  present,
  type Struct,
  type Term,
  textOf,
  TRUE,
  type Value,
} from '../evaluator/values';
import type { Syntax } from '../project/syntax';
import { addElement, calleeName, textLocation } from './edits';
import type { Kinds } from './kinds';
import type { Selectors } from './selectors';

/** One call of NewManager, and what its options mean for each kind. */
export class Manager {
  /** False until Start may have been called. */
  private readonly started: Cell;
  /** The reads since the manager was made, while it cannot have been started here. */
  private readonly early: (() => void)[] = [];
  /** It has passed to code that cannot be seen. */
  escaped = false;
  readonly node: Syntax;
  readonly config?: Value;
  readonly cachedReads: Read[] = [];
  private readonly turn: object;
  private readonly options?: Value;
  /** By kind and field. */
  private readonly indexes = new Map<string, Map<string, Cell>>();

  constructor(
    private readonly m: Machine,
    private readonly kinds: Kinds,
    private readonly selectors: Selectors,
    call: LibraryCall,
  ) {
    this.node = call.node;
    this.config = call.args[0];
    this.options = call.args[1] && m.heap.copy(present(call.args[1]));
    this.started = m.heap.cell(FALSE);
    this.turn = m.turn;
  }

  /** Only a Start that follows proves a read early: without one, code out of sight may have started the manager. */
  ifStartedLater(confirm: () => void): void {
    if (this.started.value === FALSE && this.m.turn === this.turn) this.early.push(confirm);
  }

  start(): void {
    for (const confirm of this.early.splice(0)) confirm();
    this.m.heap.write(this.started, TRUE);
  }

  addIndex(kind: ResourceClass, field: string, call: LibraryCall): void {
    const cells = this.indexes.get(kind.id) ?? new Map<string, Cell>();
    const cell = cells.get(field) ?? this.m.heap.cell(NIL, this.started.born);
    this.indexes.set(kind.id, cells.set(field, cell));
    this.m.heap.write(cell, call);
  }

  /** The calls that have registered an index of this kind on every way here. */
  indexCalls(kind: ResourceClass): Term[] {
    const cells = [...(this.indexes.get(kind.id)?.values() ?? [])];
    return cells.map(({ value }) => value).filter((value) => value.kind === 'term');
  }

  /** Where it is told to deliver every object again at an interval of its own. */
  get resyncs(): Location[] {
    const periods = [this.option('Cache', 'SyncPeriod'), this.option('SyncPeriod')];
    return periods.some((period) => period && !isZero(period)) ? [calleeName(this.node).location] : [];
  }

  /** Undefined unless it may hold a Lease to elect a leader. */
  get election(): { certain: boolean; name?: string; node: Syntax } | undefined {
    const flag = this.option('LeaderElection');
    const lock = textOf(this.option('LeaderElectionResourceLock'));
    if (!flag || flag === FALSE || isZero(flag) || (lock !== '' && lock !== 'leases')) return undefined;
    return { certain: flag === TRUE, name: textOf(this.option('LeaderElectionID')), node: this.node };
  }

  private option(...path: string[]): Value | undefined {
    return knownField(this.m, this.options, ...path);
  }

  /** On some path at least. A fault on that path is one. */
  private isUnset(...path: string[]): boolean {
    const value = this.option(...path);
    return value !== undefined && optionsOf(value).some(isZero);
  }

  /** Where the manager's client reads this kind from. */
  clientReads(kind: ResourceClass): Read['from'] {
    const cache = this.option('Client', 'Cache');
    if (!cache || !['NewClient', 'NewCache', 'ClientDisableCacheFor'].every((name) => this.isUnset(name)))
      return undefined;
    const outcomes = optionsOf(cache).map((option): Read['from'] => {
      const [reader, disabled] = ['Reader', 'DisableFor'].map((name) => knownField(this.m, option, name));
      if (!reader || !disabled || !isZero(reader)) return undefined;
      const { items, uncertain } = asList(this.m, disabled);
      const bypassed = items.map((item) => this.kinds.of(item));
      if (bypassed.some((each) => each?.id === kind.id)) return uncertain ? undefined : 'server';
      return bypassed.includes(undefined) ? undefined : 'cache';
    });
    return outcomes.every((outcome) => outcome === outcomes[0]) ? outcomes[0] : undefined;
  }

  /** Nil when `ByObject` has no entry for the kind, and undefined when that cannot be told. */
  private byObject(kind: ResourceClass): Value | undefined {
    const map = this.isUnset('NewCache') ? this.option('Cache', 'ByObject') : undefined;
    if (map && isZero(map)) return NIL;
    if (map?.kind !== 'struct' || isOpen(map) || !map.node) return undefined;
    const entries = entriesOf(this.m, map, map.node);
    if (entries.some(({ key }) => !this.kinds.of(key))) return undefined;
    const [entry, ...more] = entries.filter(({ key }) => this.kinds.of(key)?.id === kind.id);
    return !entry ? NIL : entry.optional || more.length > 0 ? undefined : entry.value;
  }

  /** The kind's own setting, or else the default. */
  private setting(kind: ResourceClass, own: string, fallback: string): Value | undefined {
    const value = knownField(this.m, this.byObject(kind), own);
    return value && isZero(value) ? this.option('Cache', fallback) : value;
  }

  /** Undefined unless the kind's cache is limited to namespaces that are all known. */
  namespaces(kind: ResourceClass): Namespaces | undefined {
    const map = this.namespaceMap(kind);
    const keys = map?.node ? entriesOf(this.m, map, map.node).map(({ key }) => key) : [];
    const names = keys.filter((key) => key.kind === 'text').filter(({ text }) => text !== '');
    if (!map?.node || names.length === 0 || names.length < keys.length) return undefined;
    const entries = names.map((key) => ({ name: key.text, location: textLocation(key).location }));
    return { entries, location: map.node.location, origin: 'code' };
  }

  namespacesToRead(kind: ResourceClass, wanted: string): Read['cachedNamespaces'] {
    const namespaces = this.namespaces(kind);
    const edit = addElement(this.namespaceMap(kind)?.node, `${JSON.stringify(wanted)}: {}`);
    const add = edit && { title: `Cache the namespace "${wanted}" too`, edits: [edit] };
    return namespaces && { entries: namespaces.entries, location: namespaces.location, add };
  }

  private namespaceMap(kind: ResourceClass): Struct | undefined {
    const map = this.setting(kind, 'Namespaces', 'DefaultNamespaces');
    return map?.kind === 'struct' && !isOpen(map) ? map : undefined;
  }

  /** Undefined when the kind has no selector, or it is not known, or a namespace may have another. */
  labelSelector(kind: ResourceClass): SelectorUse | undefined {
    const selector = this.setting(kind, 'Label', 'DefaultLabelSelector');
    const perNamespace = [
      knownField(this.m, this.byObject(kind), 'Namespaces'),
      this.option('Cache', 'DefaultNamespaces'),
    ];
    const uniform = perNamespace.every(
      (value) => value && optionsOf(value).every((map) => this.setsNoSelector(map)),
    );
    const text = uniform && this.selectors.labelText(selector);
    return text && selector?.kind === 'term'
      ? {
          grammar: 'label',
          text,
          location: selector.node.location,
          pieces: this.selectors.labelPieces(selector, text),
        }
      : undefined;
  }

  private setsNoSelector(map: Value): boolean {
    if (isZero(map)) return true;
    // Namespaces that are only known at run time still get their settings from the source.
    if (map.kind !== 'struct' || !map.node) return false;
    return !/\bLabelSelector:/.test(map.node.file.text);
  }

  cacheSelectors(): CacheSelector[] {
    const found: CacheSelector[] = [];
    const note = (kind: ResourceClass | undefined, label: Value | undefined, field: Value | undefined) => {
      for (const option of label ? optionsOf(label) : [])
        if (isCall(option, 'labels.Nothing'))
          found.push({ type: kind, location: option.node.location, nothing: true });
      const fields = this.selectors.fields(field);
      if (fields) found.push({ type: kind, location: fields.location, fields });
    };
    const values = (map: Value | undefined) =>
      map?.kind === 'struct' && map.node ? entriesOf(this.m, map, map.node) : [];
    const noteNamespaces = (kind: ResourceClass | undefined, map: Value | undefined) => {
      for (const { value } of values(map))
        note(kind, knownField(this.m, value, 'LabelSelector'), knownField(this.m, value, 'FieldSelector'));
    };
    note(
      undefined,
      this.option('Cache', 'DefaultLabelSelector'),
      this.option('Cache', 'DefaultFieldSelector'),
    );
    noteNamespaces(undefined, this.option('Cache', 'DefaultNamespaces'));
    for (const { key, value } of values(this.option('Cache', 'ByObject'))) {
      note(this.kinds.of(key), knownField(this.m, value, 'Label'), knownField(this.m, value, 'Field'));
      noteNamespaces(this.kinds.of(key), knownField(this.m, value, 'Namespaces'));
    }
    return found;
  }
}
