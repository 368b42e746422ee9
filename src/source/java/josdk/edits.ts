import type { Edit, Fix } from '../../../model/finding';
import type { ClassInfo } from '../syntax/class-info';
import type { JavaFile } from '../syntax/java-file';
import type { Syntax } from '../syntax/syntax';

const SOURCES = 'io.javaoperatorsdk.operator.processing.event';

export const MAPPERS = `${SOURCES}.source.informer.Mappers`;
export const SECONDARY_TO_PRIMARY_MAPPER = `${SOURCES}.source.SecondaryToPrimaryMapper`;
export const RESOURCE_ID = `${SOURCES}.ResourceID`;

export function replace(node: Syntax, newText: string): Edit {
  return { ...node.location, newText };
}

export function insert(file: JavaFile, offset: number, newText: string): Edit {
  return { ...file.location(offset), newText };
}

/** Adds an argument to a call, or an attribute to an annotation, after the others. */
export function appendArgument(call: Syntax, argument: string): Edit {
  const list = call.field('arguments');
  const last = list?.children.at(-1);
  if (!list) return insert(call.file, call.end, `(${argument})`);
  return last ? insert(call.file, last.end, `, ${argument}`) : insert(call.file, list.end - 1, argument);
}

/** Adds a call to a chain, on a line of its own if the next one has that. */
export function chainAfter(call: Syntax, next: string): Edit {
  const lead = /^[ \t]*\r?\n[ \t]*(?=\.)/.exec(call.file.text.slice(call.end, call.end + 200))?.[0] ?? '';
  return insert(call.file, call.end, `${lead}.${next}`);
}

/** Imports the classes that the file does not import yet. */
export function imports(file: JavaFile, ...names: string[]): Edit[] {
  const missing = names.filter((name) => {
    const packageName = name.slice(0, name.lastIndexOf('.'));
    const imported = file.imports.some((each) => each.name === (each.wildcard ? packageName : name));
    return !imported && packageName !== '' && packageName !== file.packageName;
  });
  if (missing.length === 0) return [];
  const lines = [...new Set(missing)].sort().map((name) => `import ${name};`);
  const last =
    file.imports.findLast(({ isStatic }) => !isStatic)?.node ?? file.root.child('package_declaration');
  if (!last) return [insert(file, 0, lines.map((line) => line + file.newline).join(''))];
  return [insert(file, last.end, lines.map((line) => file.newline + line).join(''))];
}

export function copyAnnotation(annotation: Syntax, { file, node }: ClassInfo): Fix | undefined {
  // Constants and classes that the annotation names may be out of reach in the other file.
  const isSelfContained = !/[\p{L}_$]/u.test(annotation.code.replace(/@\w+|\w+\s*=|\b(true|false)\b/g, ''));
  if (!isSelfContained && annotation.file !== file) return undefined;
  const used = Array.from(annotation.code.matchAll(/@(\w+)/g), ([, name]) =>
    annotation.file.imports.find((each) => each.name.endsWith(`.${name}`)),
  );
  if (annotation.file !== file && used.includes(undefined)) return undefined;
  const copy = insert(file, node.start, annotation.text + file.newline + file.indentAt(node.start));
  const needed = imports(file, ...used.flatMap((each) => each?.name ?? []));
  return { title: 'Copy the annotation to this class', edits: [...needed, copy] };
}

/** Adds a method to the class, and the interface that declares it. Tabs in the lines stand for the file's indentation. */
export function implement(info: ClassInfo, type: string | undefined, lines: string[]): Edit[] {
  const { file, node } = info;
  const body = node.field('body')!;
  const interfaces = node.field('interfaces');
  const header = interfaces ?? node.field('superclass') ?? info.nameNode;
  const outer = file.indentAt(node.start);
  const [member] = info.members;
  const step = (member && file.indentAt(member.start).slice(outer.length)) || '  ';
  const method = lines.map((line) => file.newline + outer + step + line.replaceAll('\t', step)).join('');
  const end = info.members.at(-1)?.end ?? body.start + 1;
  return [
    ...(type ? [insert(file, header.end, interfaces ? `, ${type}` : ` implements ${type}`)] : []),
    insert(file, end, file.newline + method),
  ];
}
