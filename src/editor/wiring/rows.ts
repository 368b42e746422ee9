import type { Location } from '../../model/location';
import type {
  ConditionKind,
  ControllerWiring,
  Declared,
  DependentWiring,
  MapperWiring,
  SourceWiring,
  Wiring,
} from '../../model/wiring';
import { dotted } from '../core/text';
import type { Row } from '../tree/row';

const conditionTitles: Record<ConditionKind, string> = {
  activation: 'Activation condition',
  reconcile: 'Reconcile precondition',
  ready: 'Ready postcondition',
  delete: 'Delete postcondition',
};

const strategies: Record<MapperWiring['strategy'], string> = {
  owner: 'owner references',
  label: 'label',
  annotation: 'annotation',
  custom: 'custom',
  none: 'none',
  unknown: 'not resolved',
};

const roles = { primary: 'primary', read: 'cached for reads' };

type Draft = Omit<Row, 'id'>;

export function wiringRows({ controllers }: Wiring): Row[] {
  return identified(controllers.map((controller) => controllerRow(controller, controllers.length <= 2)));
}

function controllerRow(controller: ControllerWiring, expanded: boolean): Draft {
  const { kind, primary, labelSelector, sources, workflows, standalone = [], location } = controller;
  const group = (label: string, icon: string, rows: Draft[]): Draft[] =>
    rows.length > 0 ? [parent({ label, icon: { name: icon }, expanded: true }, rows)] : [];
  const row = leaf(
    nameOf(controller),
    dotted(kind, primary?.scope === 'cluster' && 'cluster-scoped', labelSelector?.text),
    'server-process',
    location,
  );
  return parent({ ...row, expanded }, [
    ...group('Event sources', 'layers', sources.map(sourceRow)),
    ...workflows.flatMap(({ dependents }) =>
      group('Workflow', 'type-hierarchy-sub', dependents.map(dependentRow)),
    ),
    ...group('Standalone dependents', 'list-unordered', standalone.map(dependentRow)),
  ]);
}

function sourceRow(source: SourceWiring): Draft {
  const { kind, name, dependent, labelSelector, namespaces, mapper, reverseMapper, location } = source;
  const named = namespaces?.entries.filter(({ means }) => !means).map((entry) => entry.name) ?? [];
  const description = dotted(
    name ?? dependent,
    source.role && roles[source.role],
    labelSelector?.text,
    source.conditional && 'conditional',
  );
  return parent(
    leaf(
      kind ?? nameOf(source),
      description,
      source.informer === false ? 'cloud-download' : 'database',
      location,
    ),
    [
      mapper &&
        leaf(
          'Mapper',
          dotted(
            strategies[mapper.strategy],
            mapper.controllerOnly && 'controller only',
            mapper.byDefault && 'by default',
          ),
          'arrow-swap',
          mapper.location,
        ),
      reverseMapper &&
        leaf('Reverse mapper', strategies[reverseMapper.strategy], 'arrow-swap', reverseMapper.location),
      labelSelector && leaf('Selector', labelSelector.text, 'filter', labelSelector.location),
      source.unresolvedSelector && leaf('Selector', 'not resolved', 'filter', source.unresolvedSelector),
      namespaces && named.length > 0
        ? leaf('Namespaces', named.join(', '), 'symbol-folder', namespaces.location)
        : undefined,
    ],
  );
}

function dependentRow(dependent: DependentWiring): Draft {
  const after = dependent.dependsOn.map(({ name }) => name).join(', ');
  const conditions = (Object.keys(conditionTitles) as ConditionKind[]).map((kind) => {
    const condition = dependent.conditions[kind];
    return (
      condition &&
      leaf(conditionTitles[kind], simple(condition.className), 'symbol-boolean', condition.location)
    );
  });
  return parent(
    leaf(
      nameOf(dependent),
      dotted(dependent.kind, after && `after ${after}`),
      'circle-large-outline',
      dependent.location,
    ),
    conditions,
  );
}

function leaf(label: string, description: string | undefined, icon: string, location: Location): Draft {
  return {
    label,
    description,
    icon: { name: icon },
    action: { command: 'cacheglass.openLocation', argument: location },
  };
}

function parent(row: Draft, children: (Draft | undefined)[]): Draft {
  const present = children.filter((child) => child !== undefined);
  return present.length > 0 ? { ...row, children: () => identified(present) } : row;
}

/** Labels may repeat, and locations move with every edit, so a row is known by its label and its turn. */
function identified(drafts: Draft[]): Row[] {
  const turns = new Map<string, number>();
  return drafts.map((draft) => {
    const turn = turns.get(draft.label) ?? 0;
    turns.set(draft.label, turn + 1);
    return { ...draft, id: `${turn}:${draft.label}` };
  });
}

function nameOf({ name, className, kind }: Declared): string {
  return (name !== className ? name : undefined) ?? simple(className) ?? kind ?? 'Unnamed';
}

function simple(className: string | undefined): string | undefined {
  return className?.split(/[.$]/).at(-1);
}
