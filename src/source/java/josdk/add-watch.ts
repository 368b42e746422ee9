import type { Edit, Fix } from '../../../model/finding';
import type { ResourceClass } from '../../../model/wiring';
import type { Analysis } from './analysis';
import { appendArgument, implement, imports } from './edits';

const API = 'io.javaoperatorsdk.operator.api';
const SOURCE = 'io.javaoperatorsdk.operator.processing.event.source';

/** Registers an informer with the default mapper, which goes by owner and takes that to be namespaced. */
export function addWatch(
  { subject, types, primary, resources, framework }: Analysis,
  type: ResourceClass,
): Fix | undefined {
  const { major } = framework;
  if (!primary || resources.describe(primary)?.scope !== 'namespaced' || (major !== 4 && major !== 5))
    return undefined;
  const simple = type.id.split('.').at(-1)!;
  const visible = types.named(simple, subject.nameNode).name;
  const name = visible === type.id || !visible.includes('.') ? simple : type.id;
  const configuration = major === 5 ? 'InformerEventSourceConfiguration' : 'InformerConfiguration';
  const source = (context: string): string =>
    `new InformerEventSource<>(${configuration}.from(${name}.class, ${major === 5 ? `${primary.simple}.class` : context}).build(), ${context})`;
  const needed = [`${API}.config.informer.${configuration}`, `${SOURCE}.informer.InformerEventSource`];
  if (!visible.includes('.')) needed.push(type.id);
  const fix = (edits: Edit[], ...more: string[]): Fix => ({
    title: `Watch the ${type.kind} objects that it owns`,
    edits: [...imports(subject.file, ...needed, ...more), ...edits],
  });

  const prepare = types.method(subject, 'prepareEventSources', 1);
  if (prepare) {
    const returned = prepare.body?.childrenOf('return_statement')[0]?.children[0];
    const isList = /^(List\.of|Arrays\.asList|(EventSourceInitializer\s*\.\s*)?nameEventSources)\s*\(/.test(
      returned?.code ?? '',
    );
    const isPlain =
      isList && !returned?.field('object')?.field('arguments') && !returned?.code.includes('toArray');
    if (prepare.owner !== subject || !returned || !isPlain) return undefined;
    return fix([appendArgument(returned, source(prepare.parameters[0]!.name))]);
  }
  const [result, factory] =
    major === 5
      ? [`List<EventSource<?, ${primary.simple}>>`, 'List.of']
      : ['Map<String, EventSource>', 'EventSourceInitializer.nameEventSources'];
  const method = [
    '@Override',
    `public ${result} prepareEventSources(EventSourceContext<${primary.simple}> context) {`,
    `\treturn ${factory}(`,
    `\t\t\t${source('context')});`,
    '}',
  ];
  return fix(
    implement(subject, major === 4 ? `EventSourceInitializer<${primary.simple}>` : undefined, method),
    `${API}.reconciler.EventSourceContext`,
    `${SOURCE}.EventSource`,
    ...(major === 5 ? ['java.util.List'] : ['java.util.Map', `${API}.reconciler.EventSourceInitializer`]),
  );
}
