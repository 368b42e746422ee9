import { stripVTControlCharacters } from 'node:util';

/** A line without what the tools that carried it added. */
export interface Unwrapped {
  text: string;
  /** The pod or container, when several are mixed. */
  origin: string;
  /** The time that `kubectl logs --timestamps` or the container runtime added. */
  stamp?: string;
}

/** `kubectl logs --prefix`, Docker Compose, and stern, which is told by the pod's generated name. */
const ORIGIN =
  /^(?:\[(pod\/[^\]\s]{1,320})\] ?|([a-z][\w.-]{0,100}[-_]\d{1,3}) +\| ?|((?:[a-z0-9-]{1,63} )?[a-z0-9-]{1,240}-[a-z0-9]{8,10}-[a-z0-9]{5} [a-z0-9-]{1,63}) )/;
const STAMP =
  /^(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{4,9}(?:Z|[+-]\d\d:\d\d))(?: (?:std(?:out|err) [FP] ?)?|$)/;
const QUOTE = /^(?:> ?){1,8}/;

export function unwrap(line: string): Unwrapped {
  let text = (line.includes('\x1b') ? stripVTControlCharacters(line) : line).replace(QUOTE, '');
  const origin = ORIGIN.exec(text);
  if (origin) text = text.slice(origin[0].length);
  const stamp = STAMP.exec(text);
  if (stamp) text = text.slice(stamp[0].length);
  return { text, origin: origin?.[1] ?? origin?.[2] ?? origin?.[3] ?? '', stamp: stamp?.[1] };
}
