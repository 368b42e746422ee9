import type { Location } from '../../../model/location';
import type { Namespaces, Read, ResourceClass, SelectorUse } from '../../../model/wiring';
import type { CacheExtent } from '../../../model/wiring-kinds';
import { asList } from '../evaluator/builtins';
import type { LibraryCall, Machine } from '../evaluator/machine';
import { entriesOf, fieldCells, knownField, readField } from '../evaluator/members';
import {
  type Cell,
  FALSE,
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
import { kindNamedBy } from './cache-options';
import { addElement, calleeName, textLocation } from './edits';
import type { Kinds } from './kinds';
import type { Selectors } from './selectors';
import { mayTrim } from './transforms';

const shortResync = /sync-?period.*\btime\.(Second|Minute)\b/i;

/** The options that can keep objects of any kind out of the cache, in every release. */
const limits = [
  ['Namespace'],
  ['NewCache'],
  ['Cache', 'Namespaces'],
  ['Cache', 'DefaultNamespaces'],
  ['Cache', 'DefaultLabelSelector'],
  ['Cache', 'DefaultFieldSelector'],
];

const namesSelector = /\bLabelSelector:/;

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

  /** Where it is told to deliver every object again within minutes, as the file that makes it spells the period. */
  get resyncs(): Location[] {
    const periods = [this.option('Cache', 'SyncPeriod'), this.option('SyncPeriod')];
    const isSet = periods.some((period) => !period || !isZero(period));
    return isSet && shortResync.test(this.node.file.text) ? [calleeName(this.node).location] : [];
  }

  /** Undefined unless it may hold a Lease to elect a leader. */
  get election(): { certain: boolean; name?: string; node: Syntax } | undefined {
    const flag = this.option('LeaderElection');
    const lock = textOf(this.option('LeaderElectionResourceLock'));
    if (!flag || flag === FALSE || isZero(flag) || (lock !== '' && lock !== 'leases')) return undefined;
    return { certain: flag === TRUE, name: textOf(this.option('LeaderElectionID')), node: this.node };
  }

  /** What the options hold there on any path. Undefined when it may have been changed out of sight. */
  option(...path: string[]): Value | undefined {
    return path.reduce((holder: Value | undefined, name) => {
      const values = holder ? optionsOf(holder).map((each) => knownField(this.m, each, name)) : [undefined];
      return values.every((value) => value !== undefined) ? this.m.heap.union(values) : undefined;
    }, this.options);
  }

  /** On some path at least. A fault on that path is one. */
  private isUnset(...path: string[]): boolean {
    const value = this.option(...path);
    return value !== undefined && optionsOf(value).some(isZero);
  }

  /** Where the manager's client reads this kind from. */
  clientReads(kind: ResourceClass): Read['from'] {
    const cache = this.option('Client', 'Cache');
    const legacy = this.option('ClientDisableCacheFor');
    if (!cache || !legacy || !this.isUnset('NewClient') || !this.hasStockCache()) return undefined;
    const outcomes = optionsOf(cache).map((option): Read['from'] => {
      const [reader, disabled] = ['Reader', 'DisableFor'].map((name) => knownField(this.m, option, name));
      if (!reader || !disabled || !isZero(reader)) return undefined;
      const { items, uncertain } = asList(this.m, isZero(legacy) ? disabled : legacy);
      const bypassed = items.map((item) => this.kinds.of(item));
      if (bypassed.some((each) => each?.id === kind.id)) return uncertain ? undefined : 'server';
      return bypassed.includes(undefined) ? undefined : 'cache';
    });
    return outcomes.every((outcome) => outcome === outcomes[0]) ? outcomes[0] : undefined;
  }

  /** Whatever its options, the cache is one that controller-runtime makes, and so starts an informer for a read. */
  private hasStockCache(): boolean {
    const maker = this.option('NewCache');
    return optionsOf(maker ?? this.m.heap.unknown()).some(
      (each) =>
        isZero(each) ||
        (each.kind === 'term' && each.name.startsWith('cache.')) ||
        (each.kind === 'closure' && /\breturn \w*cache\.New\(/.test(each.node.text)),
    );
  }

  /** Empty if the kind's objects are always kept out of the cache in part, or may be trimmed. */
  extentOf(kind: ResourceClass): CacheExtent {
    if (this.byObject(kind) !== NIL || !limits.every((path) => this.isUnset(...path))) return {};
    const transform = this.option('Cache', 'DefaultTransform');
    if (!transform || mayTrim(transform, kind.kind)) return {};
    const limit = limits.flatMap((path) => optionsOf(this.option(...path)!)).find((each) => !isZero(each));
    const written = limit && 'node' in limit ? limit.node : undefined;
    return { unlimited: true, narrowedAt: limit && (written ?? calleeName(this.node)).location };
  }

  /** Where the kind's cache is given a label selector on every path, whether or not its text is known. */
  selectorOf(kind: ResourceClass): Location | undefined {
    const selector = this.setting(kind, 'Label', 'DefaultLabelSelector');
    const selects = selector?.kind === 'term' && selector.name !== 'labels.Everything';
    return selects ? selector.node.location : undefined;
  }

  /** Where the kind's cache is limited, on every path, to namespaces that no primary has a say in. */
  namespaceLimit(kind: ResourceClass): Location | undefined {
    const map = this.setting(kind, 'Namespaces', 'DefaultNamespaces');
    const literal = map?.kind === 'struct' && map.node?.type === 'composite_literal' ? map.node : undefined;
    const keys = literal?.field('body')?.children.map((entry) => entry.field('key')?.text ?? '') ?? [];
    // A namespace to watch is, by custom, empty for all of them.
    const isLimit = (key: string) =>
      /^"[^"]|own|pod|operator|system|current/i.test(key) && !/watch/i.test(key);
    return keys.length > 0 && keys.every(isLimit) ? literal?.location : undefined;
  }

  /** Where the kind's cache is limited, on some path, to namespaces that are only known at run time, and not to this one. */
  limitWithout(kind: ResourceClass, namespace: string): Location | undefined {
    const setting = this.setting(kind, 'Namespaces', 'DefaultNamespaces');
    const maps = (setting ? optionsOf(setting) : []).filter((map) => map.kind === 'struct');
    if (maps.some(({ fields }) => fields.has(namespace) || fields.has(''))) return undefined;
    return maps.find((map) => map.node && isOpen(map))?.node?.location;
  }

  /** Nil when `ByObject` has no entry for the kind, and undefined when that cannot be told. */
  private byObject(kind: ResourceClass): Value | undefined {
    // The nil that a maker of such a function returns beside an error is no path to a running manager.
    const isReplaced = optionsOf(this.option('NewCache') ?? NIL).some(
      (each) => each.kind === 'closure' && /ByObject|Selector/.test(each.node.text),
    );
    const maps = this.isUnset('NewCache') && !isReplaced ? this.option('Cache', 'ByObject') : undefined;
    const [first, ...others] = maps ? optionsOf(maps).map((map) => this.entryIn(map, kind)) : [];
    return others.every((other) => other === first) ? first : undefined;
  }

  private entryIn(map: Value, kind: ResourceClass): Value | undefined {
    if (isZero(map)) return NIL;
    if (map.kind !== 'struct' || isOpen(map)) return undefined;
    const entries = entriesOf(this.m, map, this.node);
    const named = entries.map(({ key }) => kindNamedBy(this.m, this.kinds, key));
    if (named.includes(undefined)) return undefined;
    const [entry, ...more] = entries.filter(
      ({ key }, at) => named[at]?.kind === kind.kind && (this.kinds.of(key) ?? kind) === kind,
    );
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
    return !this.m.project.holds(map.node.file.path, namesSelector);
  }
}

/** `Options.AndFrom` takes from a file what is not set yet. Of the caches, a file can say only the namespace. */
export function fillFromFile(m: Machine, options: Struct): Value {
  const paths = [['Namespace'], ['LeaderElection'], ['LeaderElectionID'], ['Cache', 'DefaultNamespaces']];
  for (const [name, inner] of paths) {
    const cells = inner ? fieldCells(m, readField(m, options, name!), inner) : fieldCells(m, options, name!);
    for (const cell of cells) if (isZero(cell.value)) m.heap.write(cell, m.heap.unknown());
  }
  return options;
}
