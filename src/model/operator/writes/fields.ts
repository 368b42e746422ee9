// What one write did to the fields of its object. Values are only ever compared: a recording has tokens for them.
import { isDeepStrictEqual as same } from 'node:util';
import type { EventEntry, FieldChange, Write, WrittenField } from '../../../protocol/history';
import { UNKNOWN_FIELD } from '../../server-signatures';
import { namesIn } from '../../signature';

/** A probe lists no more for one write. */
const MAX_FIELDS = 20;
/** What the server, and some versions of JOSDK, change on every write. */
const BOOKKEEPING =
  /^\/metadata\/(?:resourceVersion|generation|managedFields|annotations\/javaoperatorsdk\.io~1previous)(?:\/|$)/;

export function isBookkeeping(path: string): boolean {
  return BOOKKEEPING.test(path);
}

export function isInStatus(path: string): boolean {
  return /^\/status(?:\/|$)/.test(path);
}

/** A change there replaces the pods. */
export function isInPodTemplate(path: string): boolean {
  return /^\/spec\/template\/(?:spec|metadata)(?:\/|$)/.test(path);
}

/** Whether one path is the other, or lies within it. */
export function overlap(a: string, b: string): boolean {
  return `${a}/`.startsWith(`${b}/`) || `${b}/`.startsWith(`${a}/`);
}

export function pathsOf(fields: readonly { path: string }[]): string[] {
  return fields.map(({ path }) => path);
}

/** The changes of an update that mean something. */
export function changesOf({ changes = [] }: Pick<EventEntry, 'changes'>): FieldChange[] {
  return changes.filter(({ path }) => !isBookkeeping(path));
}

/** The probe found a difference that the values do not show, because they are masked or cut. */
export function isOpaque({ before, sent, stored }: WrittenField): boolean {
  return same(before, sent) && same(sent, stored);
}

/** Those that the write changed, if it changed anything. */
export function changedFields(write: Write): WrittenField[] {
  return fieldsOfEndpoint(write).filter((field) => isOpaque(field) || !same(field.before, field.stored));
}

/** Those that the server did not store as they were sent. */
export function alteredFields(write: Write): WrittenField[] {
  return fieldsOfEndpoint(write).filter(({ sent, stored }) => !same(sent, stored));
}

export function listsEveryField({ fields }: Write): boolean {
  return fields !== undefined && fields.length < MAX_FIELDS;
}

/** Those that the server discarded because the kind's schema lacks them, as its warnings say. */
export function prunedPaths(write: Write): string[] {
  const named = (write.warnings ?? []).flatMap((text) => namesIn([UNKNOWN_FIELD], text)?.[0] ?? []);
  return named
    .map((name) => `/${name.replace(/\[(\d+)\]/g, '.$1').replaceAll('.', '/')}`)
    .filter((path) => write.subresource !== 'status' || isInStatus(path))
    .filter((path) => {
      // Go sends this as null in every embedded template.
      if (path.endsWith('/metadata/creationTimestamp')) return false;
      // The server warns of a null or an empty object too, by which nothing is lost.
      const isSent = (field: WrittenField) =>
        field.sent !== undefined && overlap(field.path.replace(/\.|~1/g, '/'), path);
      return !listsEveryField(write) || write.fields!.some(isSent);
    });
}

/** Those that the code had set, and that only the object's other endpoint takes: its status, or its metadata. */
export function misdirectedPaths(write: Write): string[] {
  if (write.verb === 'create') return [];
  if (write.subresource === 'status') return pathsOf((write.fields ?? []).filter(isNewMetadata));
  if (write.subresource) return [];
  const isIgnored = ({ path, before, sent, stored }: WrittenField) =>
    isInStatus(path) &&
    sent !== undefined &&
    !same(sent, stored) &&
    !same(sent, before) &&
    // An object that is built for an apply carries the zero values of its status.
    (write.verb !== 'apply' || before === undefined);
  return pathsOf((write.fields ?? []).filter(isIgnored));
}

/** Code fills in a spec's defaults without meaning to store them, and an old copy carries old values. */
function isNewMetadata({ path, before, sent, stored }: WrittenField): boolean {
  const isNew = sent !== undefined && before === undefined && stored === undefined;
  return isNew && /^\/metadata\/(?:annotations|labels|finalizers)(?:\/|$)/.test(path) && !isBookkeeping(path);
}

/** A write of the status leaves the rest alone, and any other write is not meant for the status. */
function fieldsOfEndpoint({ fields = [], subresource }: Write): WrittenField[] {
  return fields.filter(({ path, sent, stored }) => {
    if (isBookkeeping(path)) return false;
    // A kind without the subresource stores the status with the rest.
    return subresource === 'status' ? isInStatus(path) : !isInStatus(path) || same(sent, stored);
  });
}
