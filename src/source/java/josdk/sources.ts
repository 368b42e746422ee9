import type { FieldTerm, MapperWiring, Namespaces, SourceWiring } from '../../../model/wiring';
import { booleanOf, stringOf, UNKNOWN } from '../evaluator/values';
import { Sequence } from '../library/sequence';
import type { Analysis } from './analysis';
import { DefaultMapper } from './dependent';
import { appendArgument } from './edits';
import type { EventSource } from './event-source';
import { describeMapper } from './mappers';
import { ALL_NAMESPACES, CONTROLLER_NAMESPACES, sentinels, FieldSelector, type Settings } from './settings';
import { describeDependentDefault, describeInformerDefault } from './stock-mappers';
import { selectorUse } from './text';

/** Everything about a source but its name, which depends on how it is registered. */
export function describeSource(analysis: Analysis, source: EventSource): SourceWiring {
  const { settings, dependent } = source;
  const type = analysis.resources.describe(source.type);
  const described: SourceWiring = {
    location: (source.at.field('type') ?? source.at).location,
    kind: type?.kind,
    type,
    informer: source.role === 'informer',
    className: dependent?.info.binaryName,
    dependent: dependent?.info.label,
    creates: [],
  };
  if (!settings) return described;
  const selector = settings.get('LabelSelector');
  const labelSelector = selector && selectorUse(selector);
  const reverse = settings.get('PrimaryToSecondaryMapper');
  const unknown: MapperWiring = { strategy: 'unknown', location: settings.at.location, targets: [] };
  const inheritsByDefault = dependent !== undefined || settings.from?.args.length !== 1;
  return {
    ...described,
    foreign: hasOwnClient(settings),
    mapper: mapperOf(analysis, source, settings) ?? unknown,
    reverseMapper: reverse
      ? describeMapper(analysis, reverse, 'toSecondaryResourceIDs', analysis.primary)
      : settings.open
        ? unknown
        : undefined,
    labelSelector,
    unresolvedSelector: labelSelector ? undefined : selector?.at.location,
    fieldSelector: fieldTerms(settings),
    namespaces: describeNamespaces(settings, inheritsByDefault ? CONTROLLER_NAMESPACES : ALL_NAMESPACES),
    filtered: source.filtered || hasClosedFilter(analysis, settings),
  };
}

/** A filter that looks at its object lets some events through, so those are meant to arrive. */
function hasClosedFilter(analysis: Analysis, { values }: Settings): boolean {
  return [...values].some(([name, { value, at }]) => {
    if (!name.endsWith('Filter')) return false;
    return (
      value.kind !== 'closure' || booleanOf(analysis.call(value, 'accept', [UNKNOWN, UNKNOWN], at)) === false
    );
  });
}

function hasOwnClient(settings: Settings): boolean {
  const client = settings.get('KubernetesClient');
  return client !== undefined && !/\bgetClient\(\)$/.test(client.at.text);
}

function mapperOf(analysis: Analysis, source: EventSource, settings: Settings): MapperWiring | undefined {
  const setting = settings.get('SecondaryToPrimaryMapper');
  if (!setting)
    return settings.from && !settings.open ? describeInformerDefault(analysis, settings.from) : undefined;
  if (!(setting.value instanceof DefaultMapper) || !source.dependent) {
    return describeMapper(analysis, setting, 'toPrimaryResourceIDs', source.type);
  }
  const dependent = analysis.dependent(source.dependent);
  return dependent.is('SecondaryToPrimaryMapper')
    ? describeMapper(analysis, { ...setting, value: source.dependent }, 'toPrimaryResourceIDs', source.type)
    : describeDependentDefault(analysis, dependent);
}

export function describeNamespaces(settings: Settings, byDefault: string): Namespaces | undefined {
  const setting = settings.get('Namespaces');
  if (!setting) {
    if (settings.open) return undefined;
    const { location } = settings.at;
    const entries = [{ name: byDefault, means: sentinels.get(byDefault), location }];
    return { entries, location, origin: 'default', inherit: inheritFix(settings) };
  }
  const names = setting.value instanceof Sequence ? setting.value.exact?.map(stringOf) : undefined;
  if (!names?.length || !names.every((name) => name !== undefined)) return undefined;
  return {
    entries: names.map((name, index) => ({
      name,
      means: sentinels.get(name),
      location: (setting.elements?.[index] ?? setting.at).location,
    })),
    location: setting.at.location,
    origin: settings.inAnnotation ? 'annotation' : 'code',
  };
}

/** Version 4's `from(Class)` follows the controller once it is given the context. */
function inheritFix({ from }: Settings): Namespaces['inherit'] {
  const parameters = from?.at.closest('method_declaration')?.field('parameters')?.children ?? [];
  const context = parameters.find(({ text }) => /\bEventSourceContext\b/.test(text))?.field('name');
  if (from?.argNodes.length !== 1 || !context) return undefined;
  return { title: "Watch the controller's namespaces", edits: [appendArgument(from.at, context.text)] };
}

function fieldTerms(settings: Settings): FieldTerm[] | undefined {
  const selector = settings.get('FieldSelector')?.value;
  if (!(selector instanceof FieldSelector)) return undefined;
  return selector.terms.flatMap(({ args, at }) => {
    const [path, value] = args.map(stringOf);
    const negated = args[2] ? booleanOf(args[2]) : false;
    const known = path !== undefined && value !== undefined && negated !== undefined;
    return known ? [{ path, value, negated, location: at.location }] : [];
  });
}
