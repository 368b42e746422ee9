import type { Container, PodSpec } from './objects';
import { posix } from 'node:path';

export type TokenSource = { value: string } | { secret: string; key: string };

/** What a pod's spec says about its probe. */
export interface ProbeSettings {
  port?: number;
  /** Where the token may be, best first. */
  tokens: TokenSource[];
}

const TOKEN = 'CACHEGLASS_TOKEN';

export function probeSettings(spec: PodSpec | undefined): ProbeSettings {
  const all = (spec?.containers ?? []).map((container) => ({
    port: portOf(container),
    tokens: tokensOf(container, spec!),
  }));
  return (
    all.find((each) => each.port !== undefined) ??
    all.find((each) => each.tokens.length > 0) ?? { tokens: [] }
  );
}

function portOf(container: Container): number | undefined {
  return [
    agentOption(container, 'port'),
    variable(container, 'CACHEGLASS_PORT')?.value,
    container.ports?.find((port) => port.name === 'cacheglass')?.containerPort,
  ]
    .map(Number)
    .find((port) => Number.isInteger(port) && port > 0 && port < 65536);
}

function tokensOf(container: Container, spec: PodSpec): TokenSource[] {
  const file = agentOption(container, 'tokenFile');
  if (file) return mountedSecret(container, spec, file);
  const { value, valueFrom } = variable(container, TOKEN) ?? {};
  if (value) return [{ value }];
  if (valueFrom) {
    const reference = valueFrom.secretKeyRef;
    return reference?.name ? [{ secret: reference.name, key: reference.key }] : [];
  }
  // The last of several sources of a variable wins.
  return (container.envFrom ?? [])
    .toReversed()
    .flatMap(({ secretRef, prefix = '' }) =>
      secretRef?.name && TOKEN.startsWith(prefix)
        ? [{ secret: secretRef.name, key: TOKEN.slice(prefix.length) }]
        : [],
    );
}

function mountedSecret(container: Container, spec: PodSpec, file: string): TokenSource[] {
  return (container.volumeMounts ?? []).flatMap((mount) => {
    const secret = spec.volumes?.find((volume) => volume.name === mount.name)?.secret;
    const relative = posix.relative(mount.mountPath, file);
    if (!secret?.secretName || relative.startsWith('..')) return [];
    const path = posix.join(mount.subPath ?? '', relative);
    return [
      { secret: secret.secretName, key: secret.items?.find((item) => item.path === path)?.key ?? path },
    ];
  });
}

export function variable(
  container: Container,
  name: string,
): NonNullable<Container['env']>[number] | undefined {
  return container.env?.findLast((each) => each.name === name);
}

/** The options of our `-javaagent`, wherever the container gives it. Undefined when it does not. */
export function agentOptions({ command = [], args = [], env = [] }: Container): string[] | undefined {
  const text = [...command, ...args, ...env.map((each) => each.value ?? '')].join(' ');
  const match = /-javaagent:[^\s=]*cacheglass[^\s=]*\.jar(?:=([^\s"']*))?/.exec(text);
  return match ? (match[1]?.split(',') ?? []) : undefined;
}

function agentOption(container: Container, name: string): string | undefined {
  return agentOptions(container)
    ?.find((option) => option.startsWith(`${name}=`))
    ?.slice(name.length + 1);
}
