import type { CodeRef } from '../../protocol/common';
import type { Subject } from '../../model/finding';
import type { Location } from '../../model/location';
import type { Layer } from '../../protocol/objects';

/**
 * Where something is inside an attached operator. Every command takes one as its argument, bare or as the
 * `place` of a tree row.
 *
 * A row's `contextValue` is a list of words, so a menu says `viewItem =~ /\bprimary\b/`:
 *
 * | Word | Its place has |
 * | --- | --- |
 * | `operator`, with the kind of its status (`live`, `paused`, `recording`, …) | `sessionId` |
 * | `controller` | and `controller` |
 * | `primary` | and `controller`, `primary` |
 * | `node` | and `controller`, `primary`, `workflow`, `node` |
 * | `source` | and `source`; `controller` unless it belongs to none |
 * | `object` | and `source`, `key`, `layer` |
 * | `finding` | and `location`, if it is on a line |
 *
 * `workflows` marks a controller or primary that has any, `code` a row that leads to a class, and `informer`
 * a source or object that can be compared with the cluster.
 */
export interface Place {
  sessionId: string;
  /** The controller's name. */
  controller?: string;
  /** The primary's key. */
  primary?: string;
  workflow?: string;
  node?: string;
  /** The sequence number of one reconcile in the history. */
  seq?: number;
  /** The source's id. */
  source?: string;
  /** The key of an object in that source. */
  key?: string;
  layer?: Layer;
  /** Where "Go to Code" leads, when that is not the class of the controller, node or source. */
  code?: CodeRef;
  part?: Subject['part'];
  /** The line of a finding. */
  location?: Location;
}

/** The argument of a command that was given no row, and must not go by the selection either. */
export const NOWHERE = Object.freeze({});

/** The place that a command's argument names. From the palette there is none. */
export function placeOf(argument: unknown): Place | undefined {
  if (typeof argument !== 'object' || argument === null) return undefined;
  if ('place' in argument) return placeOf(argument.place);
  return 'sessionId' in argument ? (argument as Place) : undefined;
}
