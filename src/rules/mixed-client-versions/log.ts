import type { LogLine, LogRecord, Place } from '../../logs/records';
import { captures } from '../../logs/text';
import { type Report, Tally } from '../engine/log/report';
import type { LogRule } from '../engine/log/rule';

interface Module {
  name: string;
  version: string;
  place: Place;
}

const MODULE = String.raw`((?:kubernetes|openshift)-(?:client|model|httpclient)[a-z-]*?)`;
/** Maven's `group:artifact:jar:version:scope`, and Gradle's `group:artifact:version -> resolved`. */
const IN_TREE = new RegExp(
  String.raw`io\.fabric8:${MODULE}(?::jar)?:(?:\d[\w.-]* -> )?(\d+\.\d+\.\d+)(?![\w.-]* ->)`,
);
/** The jar that logback and log4j name after a frame. */
const IN_FRAME = new RegExp(String.raw`\[${MODULE}-(\d+\.\d+\.\d+)\.jar`);
const NEW_TREE = /dependency(?:-plugin)?:[\d.]+:tree|[cC]lasspath - /;
const MAX_MODULES = 200;

export function log(): LogRule {
  const tally = new Tally<[Module, Module]>();
  const tree = new Map<string, Module>();

  function compare(first: Module | undefined, next: Module, line: LogLine, record: LogRecord): void {
    if (!first || first.version === next.version) return;
    const key = [first.version, next.version].sort().join(' ');
    // Every module at the other version is the same fault, not a repeat of it.
    if (!tally.get(key)) tally.add(key, [first, next], line, record);
  }

  return {
    cue: new RegExp(String.raw`io\.fabric8:|KubernetesClientException|NoSuchMethodError|${NEW_TREE.source}`),
    read(line, record) {
      const moduleIn = (pattern: RegExp, text: string): Module[] => {
        const [name, version] = captures(pattern, text) ?? [];
        return name && version
          ? [{ name, version, place: { number: line.number, length: line.length } }]
          : [];
      };
      const jars = line.frames
        .filter((frame) => frame.includes('.jar'))
        .flatMap((frame) => moduleIn(IN_FRAME, frame));
      for (const jar of jars) compare(jars[0], jar, line, record);

      if (NEW_TREE.test(line.text) || tree.size === MAX_MODULES) tree.clear();
      const [module] = /omitted for|\([nc]\)/.test(line.text) ? [] : moduleIn(IN_TREE, line.text);
      if (!module) return;
      // A build resolves each module once, so another version of one begins another tree.
      if ((tree.get(module.name) ?? module).version !== module.version) tree.clear();
      compare(tree.values().next().value, module, line, record);
      tree.set(module.name, module);
    },
    reports: () =>
      tally.all().map((seen): Report => {
        const [first, other] = seen.detail;
        return {
          rule: 'mixed-client-versions',
          severity: 'warning',
          seen,
          message: `fabric8's ${first.name} is at ${first.version}, but ${other.name} is at ${other.version}. The modules are released together, and a mix can fail to link or to decode objects at run time. Import io.fabric8:kubernetes-client-bom at the version that your JOSDK was built with.`,
          steps: [{ place: first.place, message: `${first.name} is at ${first.version}.` }],
        };
      }),
  };
}
