// client-go's typed clients and apply configurations, which name a kind by a function rather than by a Go type.
import type { LibraryCall } from '../evaluator/machine';
import { present, type Value } from '../evaluator/values';
import type { GoType } from '../project/types';

const groupClient =
  /^(Core|Apps|Batch|Policy|Autoscaling|Rbac|Networking|Storage|Coordination|Discovery|Events|Scheduling|Certificates|Admissionregistration|Apiextensions)(V\d\w*)$/;
const configurations = /^k8s\.io\/client-go\/applyconfigurations\/(?!meta\/)(\w+\/v\w+\.\w+)$/;

/** A step of `clientset.CoreV1().Pods(namespace)`, or the start of an apply configuration. */
export function isTypedStep({ name, receiver, args }: LibraryCall): boolean {
  if (!receiver) return name.startsWith('k8s.io/client-go/applyconfigurations/');
  if (groupClient.test(name)) return args.length === 0;
  return receiver.kind === 'term' && groupClient.test(receiver.name) && name !== 'RESTClient';
}

/** What such a client serves, and the clientset that it came from. */
export function typedClient(given: Value | undefined): { type: GoType; clientset?: Value } | undefined {
  const client = given && present(given);
  if (client?.kind !== 'term' || client.receiver?.kind !== 'term') return undefined;
  const [, group, version] = groupClient.exec(client.receiver.name) ?? [];
  if (!group || !version) return undefined;
  const root = group === 'Apiextensions' ? 'k8s.io/apiextensions-apiserver/pkg/apis' : 'k8s.io/api';
  const kind = client.name.replace(/ies$/, 'y').replace(/(?<=ss)es$|(?<!^Endpoint)s$/, '');
  const id = `${root}/${group.toLowerCase()}/${version.toLowerCase()}.${kind}`;
  return { type: { id }, clientset: client.receiver.receiver };
}

/** The type that `corev1ac.Service(name, namespace).WithSpec(…)` describes. */
export function configuredType(value: Value): GoType | undefined {
  if (value.kind !== 'term') return undefined;
  if (value.receiver) return value.name.startsWith('With') ? configuredType(value.receiver) : undefined;
  const [, type] = configurations.exec(value.name) ?? [];
  return type ? { id: `k8s.io/api/${type.replace('.Extract', '.')}` } : undefined;
}
