// What adding the probe changes in a project's Go files. Each function gives the new text, or the same if it is done.
import {
  minorOf,
  OLDEST_RUNTIME,
  PROBE_PATH,
  type ProbePackage,
  RUNTIME,
} from '../../launch/go/probe-sources';

export interface GoModule {
  path: string;
  /** The minor version of its controller-runtime, or 0 without one. */
  minor: number;
  packages: ProbePackage[];
}

function versionOf(goMod: string, module: string): string | undefined {
  return new RegExp(`^\\s*(?:require\\s+)?${module.replaceAll('.', '\\.')}\\s+(v\\S+)\\s*(//.*)?$`, 'm').exec(
    goMod,
  )?.[1];
}

/** Undefined for a module that is no operator. */
export function readModule(goMod: string): GoModule | undefined {
  const path = /^\s*module\s+"?([^\s"]+)/m.exec(goMod)?.[1];
  const runtime = versionOf(goMod, RUNTIME);
  if (!path || path.startsWith(`${PROBE_PATH}/`) || !(runtime ?? versionOf(goMod, 'k8s.io/client-go')))
    return undefined;
  const minor = runtime ? minorOf(runtime) : 0;
  return { path, minor, packages: minor >= OLDEST_RUNTIME ? ['probe', 'ctrlprobe'] : ['probe'] };
}

/** Gives a change that is written for line feeds the file's own line breaks. */
export function byLines(text: string, change: (text: string) => string): string {
  const plain = text.replaceAll('\r\n', '\n');
  const changed = change(plain);
  return changed === plain ? text : plain === text ? changed : changed.replaceAll('\n', '\r\n');
}

/** Takes out the lines for the probe's modules. Others cannot resolve them, and `go install` refuses a `replace`. */
export function changeGoMod(goMod: string): string {
  return byLines(goMod, (text) => {
    const without = text.replace(/^[ \t]*(?:(?:require|replace)\s+)?cacheglass\.internal\/.*\n?/gm, '');
    if (without === text) return text;
    return `${without
      .replace(/^(?:require|replace) \(\s*\)$/gm, '')
      .replace(/\n{3,}/g, '\n\n')
      .trimEnd()}\n`;
  });
}

/** Makes the file's imports of the probe, and with `managers` its calls of NewManager, go to the copy at `prefix`. */
export function changeSource(source: string, prefix: string, managers: boolean): string {
  return byLines(source, (text) => {
    for (const name of ['probe', 'ctrlprobe']) {
      const spec = importOf(text, `${PROBE_PATH}/${name}`);
      if (spec) text = addImport(text, spec, `${spec.name ? `${spec.name} ` : ''}"${prefix}/${name}"`, true);
    }
    if (!managers) return text;
    for (const [imported, defaultName, constructor] of [
      [RUNTIME, 'controllerruntime', 'NewManager'],
      [`${RUNTIME}/pkg/manager`, 'manager', 'New'],
    ] as const) {
      const spec = importOf(text, imported);
      if (!spec) continue;
      // Comments and strings are matched only to be passed over.
      const uses = new RegExp(
        `//.*|/\\*[^]*?\\*/|"(?:\\\\.|[^"\\\\\\n])*"|'(?:\\\\.|[^'\\\\\\n])*'|\`[^\`]*\`|(?<![\\w.])${spec.name ?? defaultName}\\.(\\w+)`,
        'g',
      );
      const members = [...text.matchAll(uses)].flatMap(([, member]) => member ?? []);
      if (!members.includes(constructor)) continue;
      const adapter = importOf(text, `${prefix}/ctrlprobe`);
      const call = `${adapter?.name ?? 'ctrlprobe'}.NewManager`;
      text = text.replace(uses, (whole, member) => (member === constructor ? call : whole));
      const unused = members.every((member) => member === constructor);
      text = addImport(text, spec, adapter ? undefined : `"${prefix}/ctrlprobe"`, unused);
    }
    return text;
  });
}

interface ImportLine {
  start: number;
  end: number;
  inBlock: boolean;
  name?: string;
}

function importOf(text: string, imported: string): ImportLine | undefined {
  const pattern = `^(import\\s+|[ \\t]+)(?:(\\w+)\\s+)?"${imported.replaceAll('.', '\\.')}"[ \\t]*(?://.*)?\\n`;
  const found = new RegExp(pattern, 'm').exec(text);
  if (!found) return undefined;
  const [line, lead, name] = found;
  return { start: found.index, end: found.index + line.length, inBlock: !lead!.startsWith('import'), name };
}

/** In a block it goes last, as a group of its own, which gofmt does not sort among the others. */
function addImport(text: string, beside: ImportLine, spec: string | undefined, instead: boolean): string {
  const [before, after] = [text.slice(0, instead ? beside.start : beside.end), text.slice(beside.end)];
  if (!beside.inBlock) return `${before}${spec ? `import ${spec}\n` : ''}${after}`;
  const [opens, closes] = [before.lastIndexOf('import (') + 'import ('.length, after.search(/^\)/m)];
  const lines = `${before.slice(opens)}${after.slice(0, closes)}${spec ? `\n\t${spec}\n` : ''}`;
  const tidy = lines
    .replace(/\n{3,}/g, '\n\n')
    .replace(/^\n\n/, '\n')
    .replace(/\n\n$/, '\n');
  return before.slice(0, opens) + tidy + after.slice(closes);
}
