// Made-up log records in the frameworks' wording. test/operators checks the rules on what real operators log.
import { diagnoseLog } from '../../../src/rules/engine/log';

export const diagnose = (text: string | Buffer) => diagnoseLog([Buffer.from(text)], '/logs/operator.log');

export async function rulesIn(...lines: string[]) {
  return (await diagnose(lines.join('\n'))).findings.map(({ rule }) => rule).sort();
}

export function id(key: string) {
  const [name, namespace = 'null'] = key.split('/').reverse();
  return `ResourceID{name='${name}', namespace='${namespace}'}`;
}

export const logged = (level: string, message: string, clock = '10:00:00') =>
  `2026-03-02 ${clock},120 ${level} [worker-1] i.j.o.Logger - ${message}`;
export const debug = (message: string) => logged('DEBUG', message);
export const klog = (message: string, clock = '10:00:00', level = 'E') =>
  `${level}0302 ${clock}.000120       1 reflector.go:150] ${message}`;

export const started = (version: string) =>
  logged('INFO', `Operator SDK ${version} (commit: 1a2b3c4) built on Mon Mar 02 starting...`);
export const lookup = (primary: string, ...found: string[]) =>
  debug(
    `Using PrimaryToSecondaryIndex to find secondary resources for primary: ${id(primary)}. Found secondary ids: [${found.map(id).join(', ')}] `,
  );
export const cached = (key: string) => debug(`Resource found in cache: true for id: ${id(key)}`);
export const added = (key: string) =>
  debug(`On add event received for resource id: ${id(key)} type: Shelf version: 7`);
export const creating = (name: string, primary: string, kind = 'Crate') =>
  debug(`Creating '${name}' ${kind} for primary ${id(primary)}`);
export const failing = (primary: string) =>
  `Error during event processing ExecutionScope{ resource id: ${id(primary)}, version: 12} failed.`;
export const exhausted = (primary: string) =>
  logged('ERROR', `Exhausted retries for scope ExecutionScope{ resource id: ${id(primary)}, version: 12}.`);

const refused = (verb: string, path: string, message: string) =>
  `io.fabric8.kubernetes.client.KubernetesClientException: Failure executing: ${verb} at: https://127.0.0.1:6443/apis/shop.example/v1/namespaces/east/${path}. Message: ${message}. Received status: Status(apiVersion=v1, code=409).`;
export const exists = (name: string) =>
  refused('POST', 'crates', `crates.shop.example "${name}" already exists`);
export const modified = (name: string, verb = 'PATCH') =>
  refused(
    verb,
    `crates/${name}?fieldManager=shop&force=true`,
    `Operation cannot be fulfilled on crates.shop.example "${name}": the object has been modified; please apply your changes to the latest version and try again`,
  );

const JOSDK = 'io.javaoperatorsdk.operator.processing';
export const frame = (method: string) => `\tat ${JOSDK}.${method}(Some.java:10)`;
export const cleanupStack = [
  frame('dependent.AbstractDependentResource.delete'),
  frame('dependent.workflow.WorkflowCleanupExecutor$CleanupExecutor.doRun'),
  frame('event.ReconciliationDispatcher.handleCleanup'),
];
export const noSource =
  'java.lang.IllegalArgumentException: There is no event source found for class:shop.Crate';
export const tooLarge = (asked: number) => `Timeout: Too large resource version: ${asked}, current: 400`;
