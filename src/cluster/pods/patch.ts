import type { Container, Deployment } from './objects';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { stringify } from 'yaml';
import { nameOf } from './access';
import { agentOptions, probeSettings, variable } from './probe-settings';

export const PATCH_FILE = 'cacheglass-patch.yaml';
const DEFAULT_PORT = 7437;
const VOLUME = 'cacheglass-agent';
const MOUNT = '/opt/cacheglass';
const JAR = 'cacheglass-agent.jar';
const CONFIG_MAP_LIMIT = 1 << 20;

export interface PatchRequest {
  deployment: Deployment;
  /** The one that runs the operator's JVM. */
  container: string;
  context: string;
  kubeconfig?: string;
  agentJar: string;
  shell: 'posix' | 'powershell';
}

/**
 * A strategic merge patch that adds the agent to a Deployment, headed by the commands that apply it. The jar travels
 * in a ConfigMap, so the image stays as it is and needs no shell.
 */
export function deploymentPatch(request: PatchRequest): string {
  const { deployment, agentJar, shell } = request;
  const name = nameOf(deployment);
  const spec = deployment.spec?.template.spec;
  const container = spec?.containers.find((each) => each.name === request.container);
  if (!spec || !container) throw new Error(`Deployment ${name} has no container ${request.container}.`);
  const jar = readFileSync(agentJar);
  if (jar.length > CONFIG_MAP_LIMIT)
    throw new Error(`${agentJar} does not fit in a ConfigMap. Copy it into the operator's image instead.`);

  // Named after its content: a newer agent is another ConfigMap, and never changes under a running JVM.
  const configMap = `${VOLUME}-${createHash('sha256').update(jar).digest('hex').slice(0, 10)}`;
  const secret = `${name}-cacheglass`;
  const taken = spec.containers.flatMap((each) => each.ports ?? []).map((port) => port.containerPort);
  let port = probeSettings(spec).port ?? DEFAULT_PORT;
  while (probeSettings(spec).port === undefined && taken.includes(port)) port++;
  const hasToken = variable(container, 'CACHEGLASS_TOKEN') !== undefined;
  const options = agentOptions(container) ? undefined : javaOptions(container, name);
  const env = [
    options,
    variable(container, 'CACHEGLASS_PORT') ? undefined : { name: 'CACHEGLASS_PORT', value: String(port) },
    hasToken
      ? undefined
      : { name: 'CACHEGLASS_TOKEN', valueFrom: { secretKeyRef: { name: secret, key: 'token' } } },
    variable(container, 'CACHEGLASS_NAME') ? undefined : { name: 'CACHEGLASS_NAME', value: name },
  ].filter((each) => each !== undefined);
  const volumeMounts = [{ name: VOLUME, mountPath: MOUNT, readOnly: true }];
  const template = {
    spec: {
      containers: [{ name: container.name, ...(env.length > 0 && { env }), volumeMounts }],
      volumes: [{ name: VOLUME, configMap: { name: configMap } }],
    },
  };

  const kubectl = (...words: string[]) =>
    [
      'kubectl',
      ...(request.kubeconfig ? [`--kubeconfig=${request.kubeconfig}`] : []),
      `--context=${request.context}`,
      `--namespace=${deployment.metadata?.namespace}`,
      ...words,
    ]
      .map((word) => quote(word, shell))
      .join(' ');
  const random = shell === 'posix' ? '$(openssl rand -hex 24)' : '$(New-Guid)';
  const header = [
    `Adds the Cacheglass agent to Deployment ${name}. Its pods will restart.`,
    `Save this as ${PATCH_FILE}, and run in ${shell === 'posix' ? 'a shell' : 'PowerShell'}:`,
    '',
    `  ${kubectl('create', 'configmap', configMap, `--from-file=${JAR}=${agentJar}`)}`,
    ...(hasToken
      ? []
      : [`  ${kubectl('create', 'secret', 'generic', secret)} "--from-literal=token=${random}"`]),
    `  ${kubectl('patch', 'deployment', name, `--patch-file=${PATCH_FILE}`)}`,
    '',
    'An "already exists" from a create command is harmless.',
    ...(options && !variable(container, options.name)
      ? [`If the image or an envFrom sets ${options.name}, add that value below: this one replaces it.`]
      : []),
    `To take the agent out again: ${kubectl('rollout', 'undo', `deployment/${name}`)}`,
  ];
  const comment = header
    .map((line) => `# ${line.replace(/[\p{Cc}\u2028\u2029]/gu, ' ')}`.trimEnd())
    .join('\n');
  // Kubernetes reads YAML 1.1, where a container called "on" or "no" has to be quoted.
  return `${comment}\n${stringify({ spec: { template } }, { lineWidth: 0, version: '1.1' })}`;
}

/** Extends a variable that the spec spells out, or else takes the one that images set least often. */
function javaOptions(container: Container, deployment: string): { name: string; value: string } {
  const names = ['JDK_JAVA_OPTIONS', 'JAVA_TOOL_OPTIONS'];
  const name =
    names.find((each) => variable(container, each)?.value) ??
    names.find((each) => !variable(container, each)?.valueFrom);
  const agent = `-javaagent:${MOUNT}/${JAR}`;
  if (!name) {
    throw new Error(
      `Deployment ${deployment} takes both ${names.join(' and ')} from other objects, so a patch would lose their values. Add ${agent} to the container's arguments, and generate the patch again.`,
    );
  }
  return { name, value: [variable(container, name)?.value, agent].filter(Boolean).join(' ') };
}

function quote(word: string, shell: PatchRequest['shell']): string {
  if (shell === 'posix') return /^[\w@:=./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
  // PowerShell splits a bare option at a dot or a colon, and takes typographic quotes for plain ones.
  return /^[\w=/-]+$/.test(word) ? word : `'${word.replace(/['\u2018-\u201b]/g, '$&$&')}'`;
}
