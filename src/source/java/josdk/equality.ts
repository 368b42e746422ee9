import * as path from 'node:path';
import type { Fix } from '../../../model/finding';
import type { ResourceClass } from '../../../model/wiring';
import { isAtLeast } from '../../build/releases';
import type { Machine } from '../evaluator/machine';
import type { Project } from '../project';
import { annotationNamed, attribute, type ClassInfo } from '../syntax/class-info';
import type { Syntax } from '../syntax/syntax';
import type { TypeRef } from '../types';
import { appendArgument, imports, insert, replace } from './edits';

type BlindEquals = ResourceClass['blindEquals'];

const STRIMZI_BLIND_SINCE = '0.38.0';

/** The release of `io.strimzi:api` from which each kind compares its metadata. */
const strimziFixes = new Map([
  ...'Kafka KafkaConnect KafkaConnector KafkaMirrorMaker KafkaMirrorMaker2 KafkaRebalance KafkaUser'
    .split(' ')
    .map((kind) => [kind, '0.41.0'] as const),
  ['KafkaBridge', '0.48.0'],
]);

/** Why two different objects of this class can be equal, if they can. */
export function blindEquals({ types }: Machine, type: TypeRef, near: string): BlindEquals {
  if (!type.info) return strimziFault(types.project, type, near);
  if (!types.ancestors(type.info).some(({ simple }) => simple === 'CustomResource')) return undefined;
  // The nearest class that defines `equals` decides.
  for (const info of types.hierarchy(type.info)) {
    const method = info.methods('equals').find(({ parameters }) => parameters.length === 1);
    if (method) return method.body && handwrittenFault(info, method.body);
    const annotation = ['EqualsAndHashCode', 'Data', 'Value']
      .map((name) => annotationNamed(info.node, name))
      .find((found) => found);
    if (annotation) return lombokFault(types.project, info, annotation);
  }
  return undefined;
}

function strimziFault(project: Project, { name, simple }: TypeRef, near: string): BlindEquals {
  const fixed = name.startsWith('io.strimzi.api.') ? strimziFixes.get(simple) : undefined;
  const version = fixed && project.buildOf(near)?.versions['io.strimzi:api'];
  if (!fixed || !isAtLeast(version, STRIMZI_BLIND_SINCE) || isAtLeast(version, fixed)) return undefined;
  return { cause: 'library', detail: `Upgrade io.strimzi:api from ${version} to ${fixed} or later.` };
}

function handwrittenFault(info: ClassInfo, body: Syntax): BlindEquals {
  const calls = Array.from(body.code.matchAll(/(\w+)\s*\(/g), (match) => match[1]!);
  // Any other call could reach the metadata.
  const isPlain = calls.every((name) =>
    /^(if|return|equals|deepEquals|getClass|getKind|getAdditionalProperties|getApiVersion|getSpec|getStatus)$/.test(
      name,
    ),
  );
  const compares = /[sS]pec|[sS]tatus|\bequals\b|\binstanceof\b/.test(body.code);
  if (!isPlain || !compares || /\bsuper\b|metadata/.test(body.code) || body.hasError) return undefined;
  return {
    cause: 'handwritten',
    detail: `Remove equals and hashCode from ${info.label}, or compare the name and the namespace in them.`,
    location: body.parent!.field('name')?.location,
  };
}

function lombokFault(project: Project, info: ClassInfo, annotation: Syntax): BlindEquals {
  const { file } = info;
  const isLombok =
    annotation.text.startsWith('@lombok.') || file.imports.some(({ name }) => /^lombok\b/.test(name));
  const callSuper = attribute(annotation, 'callSuper');
  const namesMetadata =
    info.fields.has('metadata') || /EqualsAndHashCode\s*\.\s*Include/.test(info.node.code);
  if (!isLombok || namesMetadata) return undefined;
  if (callSuper ? callSuper.type !== 'false' : configCallsSuper(project, file.path)) return undefined;
  const added = `${file.newline}${file.indentAt(annotation.start)}@EqualsAndHashCode(callSuper = true)`;
  const fix: Fix = {
    title: 'Set callSuper = true',
    edits: callSuper
      ? [replace(callSuper, 'true')]
      : annotation.text.includes('EqualsAndHashCode')
        ? [appendArgument(annotation, 'callSuper = true')]
        : [...imports(file, 'lombok.EqualsAndHashCode'), insert(file, annotation.end, added)],
  };
  return {
    cause: 'lombok',
    detail: `Put @EqualsAndHashCode(callSuper = true) on ${info.label}.`,
    location: annotation.location,
    fix,
  };
}

/** Lombok takes the nearest `lombok.config` that has the key. */
function configCallsSuper(project: Project, file: string): boolean {
  for (let folder = path.dirname(file); ; folder = path.dirname(folder)) {
    const config = project.text(path.join(folder, 'lombok.config')) ?? '';
    const setting = /^\s*lombok\.equalsAndHashCode\.callSuper\s*=\s*(\w+)/im.exec(config)?.[1];
    if (setting) return setting.toLowerCase() === 'call';
    // An imported file may hold the key.
    if (/^\s*import\s/m.test(config)) return true;
    if (/^\s*config\.stopBubbling\s*=\s*true/im.test(config) || folder === path.dirname(folder)) return false;
  }
}
