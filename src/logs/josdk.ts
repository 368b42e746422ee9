import { keyOf } from '../model/keys';
import type { LogRecord } from './records';
import { captures, detach } from './text';

const RESOURCE_ID = /ResourceID\{name='([^']{1,253})', namespace='([^']{1,63})'\}/;
const EVERY_RESOURCE_ID = new RegExp(RESOURCE_ID, 'g');

/** The keys of the `ResourceID`s in a text. */
export function keysIn(text: string): string[] {
  return Array.from(text.matchAll(EVERY_RESOURCE_ID), ([, name, namespace]) =>
    detach(keyOf({ name: name!, namespace: namespace === 'null' ? undefined : namespace })),
  );
}

/** The primary whose reconcile a record reports on. */
export function primaryOf(record: LogRecord): string | undefined {
  const scope = record.lines.find((line) => line.text.includes('ExecutionScope{'));
  return scope && keysIn(scope.text.slice(scope.text.indexOf('ExecutionScope{')))[0];
}

export interface Conflict {
  verb: string;
  /** Such as `roles.rbac.authorization.k8s.io`. */
  resource: string;
  key: string;
  exists: boolean;
}

const REQUEST =
  /Failure executing: (POST|PATCH|PUT) at: \S{0,300}?\/(?:api|apis\/[^/\s]+)\/v\w+(?:\/namespaces\/([^/\s?]+)(?=\/(?!status\b|finalize\b)))?\//;
const REFUSAL =
  /([a-z][a-z0-9.-]{0,300}) "([^"]{1,253})"(?: (already exists)|: the object has been modified)/;

/** A write that fabric8 reports as refused with 409. */
export function conflictIn(text: string): Conflict | undefined {
  const [verb, namespace] = captures(REQUEST, text) ?? [];
  const [resource, name, exists] = (verb && captures(REFUSAL, text)) || [];
  if (!verb || !resource || !name) return undefined;
  return { verb, resource, key: keyOf({ namespace, name }), exists: Boolean(exists) };
}
