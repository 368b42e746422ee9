// What adding the probe changes in a project's files. Each function gives the new text, or the same if it is done.
import coerce from 'semver/functions/coerce';
import satisfies from 'semver/functions/satisfies';

/** Relative to the module. The copy is meant to be committed, so that teammates and CI can build. */
export const PROBE_FOLDER = 'third_party/cacheglass';

const PROBE_VERSION = 'v0.1.0';
const RUNTIME = 'sigs.k8s.io/controller-runtime';
const ADAPTER = 'cacheglass.internal/ctrlprobe';

export type ProbeModule = 'probe' | 'ctrlprobe';

function versionOf(goMod: string, module: string): string | undefined {
  return new RegExp(`^\\s*(?:require\\s+)?${module.replaceAll('.', '\\.')}\\s+(v\\S+)\\s*(//.*)?$`, 'm').exec(
    goMod,
  )?.[1];
}

/** Empty for a module that is no operator. Requiring the adapter would upgrade an older controller-runtime. */
export function modulesFor(goMod: string): ProbeModule[] {
  if (/^module\s+cacheglass\.internal\//m.test(goMod)) return [];
  const runtime = coerce(versionOf(goMod, RUNTIME));
  if (runtime && satisfies(runtime, '>=0.21.0')) return ['probe', 'ctrlprobe'];
  return runtime || versionOf(goMod, 'k8s.io/client-go') ? ['probe'] : [];
}

function lineBreakOf(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}

function append(text: string, lines: string[]): string {
  return lines.length === 0 ? text : [text.trimEnd(), '', ...lines, ''].join(lineBreakOf(text));
}

export function changeGoMod(text: string, modules: ProbeModule[]): string {
  const required = modules.filter((name) => !versionOf(text, `cacheglass.internal/${name}`));
  const replaced = modules.filter((name) => !new RegExp(`cacheglass\\.internal/${name}\\s.*=>`).test(text));
  const block = (verb: string, lines: string[]) =>
    lines.length > 0 ? [`${verb} (`, ...lines.map((line) => `\t${line}`), ')'] : [];
  const indirect = (name: ProbeModule) => (name === modules.at(-1) ? '' : ' // indirect');
  return append(
    append(
      text,
      block(
        'require',
        required.toSorted().map((name) => `cacheglass.internal/${name} ${PROBE_VERSION}${indirect(name)}`),
      ),
    ),
    block(
      'replace',
      replaced.toSorted().map((name) => `cacheglass.internal/${name} => ./${PROBE_FOLDER}/${name}`),
    ),
  );
}

/** Makes the file's calls of controller-runtime's NewManager go to the probe's. */
export function changeSource(text: string): string {
  for (const [imported, defaultName, constructor] of [
    [RUNTIME, 'controllerruntime', 'NewManager'],
    [`${RUNTIME}/pkg/manager`, 'manager', 'New'],
  ] as const) {
    const spec = new RegExp(
      `^(import\\s+|[ \\t]+)(?:(\\w+)\\s+)?"${imported.replaceAll('.', '\\.')}".*\\r?\\n`,
      'm',
    ).exec(text);
    if (!spec) continue;
    const name = spec[2] ?? defaultName;
    // Comments and strings are matched only to be passed over.
    const uses = new RegExp(
      `//.*|/\\*[^]*?\\*/|"(?:\\\\.|[^"\\\\\\n])*"|\`[^\`]*\`|(?<![\\w.])${name}\\.(\\w+)`,
      'g',
    );
    const members = [...text.matchAll(uses)].flatMap(([, member]) => member ?? []);
    if (!members.includes(constructor)) continue;
    const stillUsed = members.some((member) => member !== constructor);
    text = text.replace(uses, (whole, member) => (member === constructor ? 'ctrlprobe.NewManager' : whole));
    const added = text.includes(`"${ADAPTER}"`) ? '' : `${spec[1]}"${ADAPTER}"${lineBreakOf(text)}`;
    // gofmt sorts each run of imports, and this path comes before those of Kubernetes.
    const before = text.slice(0, spec.index);
    const runStart = spec[1]!.startsWith('import')
      ? spec.index
      : before.length - /(?:^[ \t]+\S.*\r?\n)*(?![^])/m.exec(before)![0].length;
    text =
      before.slice(0, runStart) +
      added +
      before.slice(runStart) +
      (stillUsed ? spec[0] : '') +
      text.slice(spec.index + spec[0].length);
  }
  return text;
}

/** `go mod download` needs the folders that `replace` names, and images usually copy the source only after it. */
export function changeDockerfile(text: string): string {
  if (text.includes(PROBE_FOLDER)) return text;
  return text.replace(/^COPY .*\bgo\.mod\b.*$/m, (line) => {
    const folder = /(\S*)go\.mod\b/.exec(line)![1];
    return `COPY ${folder}${PROBE_FOLDER}/ ${PROBE_FOLDER}/${lineBreakOf(text)}${line}`;
  });
}

/** Only for a file that ignores everything but what it lists, as kubebuilder's does. */
export function changeDockerignore(text: string): string {
  return /^\*\*?\s*$/m.test(text) && !text.includes(PROBE_FOLDER)
    ? append(text, [`!${PROBE_FOLDER}/**`])
    : text;
}
