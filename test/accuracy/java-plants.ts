import { existsSync } from 'node:fs';
import * as path from 'node:path';
import { createJavaFrontend } from '../../src/source/java';
import { type Language, misspell, pattern, type Plant } from './plant';

const NAME = String.raw`(?:"[^"\n]+"|[\w.]*\b[A-Z][A-Z\d_]+\b)`;
const ARGUMENT = String.raw`(?:[^(),]|\((?:[^()]|\([^()]*\))*\))+`;
const MODEL = 'io.fabric8.kubernetes.api.model';
const JOSDK = 'io.javaoperatorsdk.operator';

const statementAt = (text: string, { index }: RegExpExecArray) => text.slice(index, text.indexOf(';', index));
const usesDefaultMapper = (text: string, match: RegExpExecArray) =>
  /^(?!.*Mapper).*\.build\(\)/s.test(statementAt(text, match));

/** The file's class creates objects, and a workflow lists it with a source of its own. */
function isManagedCreator(text: string, all: string): boolean {
  const name = /\bclass (\w+)/.exec(text.replace(/\/\*[^]*?\*\//g, ''))?.[1];
  const entries = all.match(pattern(String.raw`@Dependent\((?:[^()]*?)\b${name}\.class[^()]*\)`)) ?? [];
  return (
    /\bdesired(Resources)?\(/.test(text) && entries.some((entry) => !entry.includes('useEventSourceWithName'))
  );
}

const plants: Plant[] = [
  {
    name: 'misspell a dependency',
    rule: 'unknown-dependency',
    site: pattern(String.raw`dependsOn\s*=\s*\{?\s*${NAME}`),
    replace: misspell,
  },
  {
    name: 'misspell a shared source',
    rule: 'missing-event-source',
    site: pattern(String.raw`useEventSourceWithName\s*=\s*${NAME}`),
    replace: misspell,
  },
  {
    name: 'misspell the source of a lookup',
    rule: 'missing-event-source',
    site: pattern(String.raw`getSecondaryResource\(\s*\w+\.class,\s*${NAME}(?=\s*[,)])`),
    replace: misspell,
  },
  {
    name: 'misspell an index',
    rule: 'unknown-index',
    site: pattern(String.raw`\.byIndex(?:Stream)?\(\s*${NAME}`),
    replace: misspell,
  },
  {
    name: 'look up a kind without a source',
    rule: 'missing-event-source',
    site: /(\.getSecondaryResources?(?:AsStream)?\(\s*)\w+\.class/g,
    replace: ([, call]) => `${call}${MODEL}.LimitRange.class`,
  },
  {
    name: 'make a dependent depend on itself',
    rule: 'workflow-cycle',
    site: pattern(String.raw`@Dependent\((?![^()]*dependsOn)[^()]*?\bname\s*=\s*(${NAME})`),
    replace: ([whole, name]) => `${whole}, dependsOn = ${name}`,
  },
  {
    name: 'repeat a name',
    rule: 'duplicate-name',
    site: pattern(
      String.raw`(@Dependent\([^()]*?\bname\s*=\s*(${NAME})[^()]*\),\s*@Dependent\([^()]*?\bname\s*=\s*)${NAME}`,
    ),
    replace: ([, before, name]) => before + name,
  },
  {
    name: 'break a selector',
    rule: 'invalid-selector',
    site: pattern(
      String.raw`(?:\(|,|\s)labelSelector\s*=\s*${NAME}(?=\s*[,)])|\.withLabelSelector\(${ARGUMENT}(?=\))`,
    ),
    applies: (text) => text.includes('import io.javaoperatorsdk'),
    replace: ([whole]) => `${whole} + ",a in b"`,
  },
  {
    name: 'select a label that is not set',
    rule: 'selector-excludes-own-object',
    site: pattern(
      String.raw`labelSelector\s*=\s*${NAME}|(?:@KubernetesDependent\s+)?(?=^public (?:final )?class)`.replace(
        '^',
        '(?<=\\n)',
      ),
    ),
    applies: (text, [whole], all) =>
      isManagedCreator(text, all) &&
      (whole.startsWith('label') ||
        (!/@KubernetesDependent\s*\(/.test(text) &&
          text.includes('@KubernetesDependent') === (whole !== ''))),
    replace: ([whole]) =>
      whole.startsWith('label')
        ? `${whole} + ",planted=yes"`
        : `@${JOSDK}.processing.dependent.kubernetes.KubernetesDependent(informer = @${JOSDK}.api.config.informer.Informer(labelSelector = "planted=yes"))\n`,
  },
  {
    name: "flip the owner's scope",
    rule: 'mapper-scope-mismatch',
    site: /Informer(?:EventSource)?Configuration\s*\.from\(\s*\w+\.class,\s*(\w+(?:\.class)?)\)/g,
    applies: usesDefaultMapper,
    replace: ([whole, owner]) =>
      `${whole}.withSecondaryToPrimaryMapper(${JOSDK}.processing.event.source.informer.Mappers.` +
      (owner.endsWith('.class') ? `fromOwnerReferences(${owner}, true))` : 'fromOwnerReference(true))'),
  },
  {
    name: 'drop the namespace of an id',
    rule: 'mapper-scope-mismatch',
    site: pattern(String.raw`(new ResourceID\(${ARGUMENT}),${ARGUMENT}\)`),
    applies: (text, { index }) =>
      /Mapper\s*[(<]|ResourceIDs\(/.test(text.slice(Math.max(0, index - 600), index)),
    replace: ([, start]) => `${start})`,
  },
  {
    name: 'name another primary',
    rule: 'mapper-wrong-primary',
    site: /(InformerEventSourceConfiguration\s*\.from\(\s*\w+\.class,\s*|Mappers\s*\.from(?:OwnerReferences|OwnerType|DefaultAnnotations)\(\s*)\w+\.class/g,
    applies: (text, match) => match[0].startsWith('Mappers') || usesDefaultMapper(text, match),
    replace: ([, start]) => `${start}${MODEL}.LimitRange.class`,
  },
];

export const java: Language = {
  suffix: '.java',
  createFrontend: createJavaFrontend,
  plants,
  places: Infinity,
  // JOSDK's own implementation and its unit tests are no operator, and neither are other projects' tests.
  isOperator: (file, text, root) =>
    text.includes('javaoperatorsdk') &&
    (existsSync(path.join(root, 'operator-framework-core'))
      ? /sample-operators|operator-framework\/src\/test/.test(file)
      : !/(^|\/)src\/test\//.test(file)),
  context: (texts) => texts.filter((text) => text.includes('@Dependent')).join('\n'),
};
