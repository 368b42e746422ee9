// What keeps an image building once the module has the probe's folder.
import { type Copy, DockerfileParser } from 'dockerfile-ast';
import { posix } from 'node:path';
import { PROBE_FOLDER } from '../../launch/go/probe-sources';
import { byLines } from './changes';

interface Copied {
  instruction: Copy;
  sources: string[];
  destination: string;
}

/**
 * Has each stage that copies the module piece by piece copy the probe too, beside go.mod. Undefined when the file
 * builds Go and does not show how it gets the module. `folder` is the module's, since the context may be above it.
 */
export function changeDockerfile(dockerfile: string, folder: string): string | undefined {
  const steps = folder.split(/[\\/]/).filter(Boolean);
  const places = ['.', ...steps.map((_, at) => steps.slice(at).join('/'))];
  let understood = false;
  const changed = byLines(dockerfile, (text) => {
    const parsed = DockerfileParser.parse(text);
    const stageOf = ({ instruction }: Copied) =>
      parsed
        .getFROMs()
        .findLastIndex((from) => from.getRange().start.line < instruction.getRange().start.line);
    const lines = text.split('\n');
    const copies = parsed.getCOPYs().flatMap((copy) => readCopy(copy, lines));
    const done = new Set<number>();
    for (const copy of copies.filter(({ sources }) => sources.some((source) => brings(source, places)))) {
      understood = true;
      done.add(stageOf(copy));
    }
    for (const copy of copies.toReversed()) {
      const source = copy.sources.find((each) =>
        places.some((place) => matches(each, posix.join(place, 'go.mod'))),
      );
      if (!source || done.has(stageOf(copy))) continue;
      understood = true;
      done.add(stageOf(copy));
      const { instruction, destination, sources } = copy;
      const isFolder = sources.length > 1 || posix.basename(destination) !== 'go.mod';
      const paths = [posix.dirname(source), isFolder ? destination : posix.dirname(destination)].map(
        (parent) => posix.join(parent, PROBE_FOLDER, '/'),
      );
      const flags = instruction.getFlags().filter((flag) => flag.getName() === 'chown');
      const words = paths.some((each) => /\s/.test(each)) ? [JSON.stringify(paths)] : paths;
      const line = ['COPY', ...flags.map((flag) => `--chown=${flag.getValue()}`), ...words].join(' ');
      lines.splice(instruction.getRange().end.line + 1, 0, line);
    }
    understood ||= !parsed
      .getInstructions()
      .some((each) => /\bgo\s+(build|install)\b|\bgolang\b/.test(each.getTextContent()));
    return lines.join('\n');
  });
  return understood ? changed : undefined;
}

/** Nothing for a copy from another stage. */
function readCopy(instruction: Copy, lines: string[]): Copied[] {
  // The parser's own values for these lack their spaces.
  const json = instruction
    .getJSONStrings()
    .map((each) => each.getJSONRange())
    .map(({ start, end }) => lines[start.line]!.slice(start.character, end.character));
  const words = json.length > 0 ? json : instruction.getArguments().map((each) => each.getValue());
  if (instruction.getFlags().some((flag) => flag.getName() === 'from') || words.length < 2) return [];
  const sources = words.slice(0, -1).map((source) => posix.join('.', source).replace(/\/$/, ''));
  return [{ instruction, sources, destination: words.at(-1)! }];
}

/** Whether this source is the probe's folder or one above it. */
function brings(source: string, places: string[]): boolean {
  return (
    source === '.' || places.some((place) => `${posix.join(place, PROBE_FOLDER)}/`.startsWith(`${source}/`))
  );
}

function matches(pattern: string, file: string): boolean {
  const escaped = pattern.replace(/[.+^${}()|[\]\\]/g, '\\$&');
  return new RegExp(`^${escaped.replace(/\*+/g, '[^/]*').replaceAll('?', '[^/]')}$`).test(file);
}

/** Only for a file that ignores the folder, or everything but what it lists, as kubebuilder's does. */
export function changeDockerignore(dockerignore: string): string {
  return byLines(dockerignore, (text) =>
    /^(\*\*?|(\*\*)?\/?third_party[/*]*)\s*$/m.test(text) && !text.includes(PROBE_FOLDER)
      ? `${text.trimEnd()}\n\n!${PROBE_FOLDER}/**\n`
      : text,
  );
}
