import { activationBreaksCleanup } from './activation-breaks-cleanup';
import { ambiguousSecondary } from './ambiguous-secondary';
import { cacheOutOfDate } from './cache-out-of-date';
import { createConflict } from './create-conflict';
import { deletionStuck } from './deletion-stuck';
import { duplicateCache } from './duplicate-cache';
import { equalsIgnoresIdentity } from './equals-ignores-identity';
import type { LiveRule } from './evidence';
import { illegalOwnerReference } from './illegal-owner-reference';
import { informerStopped } from './informer-stopped';
import { mapperKeyNotSet } from './mapper-key-not-set';
import { mapperScopeMismatch } from './mapper-scope-mismatch';
import { mapperWrongPrimary } from './mapper-wrong-primary';
import { missingEventSource } from './missing-event-source';
import { missingPrimaryToSecondaryMapper } from './missing-primary-to-secondary-mapper';
import { missingWatchPermission } from './missing-watch-permission';
import { namespaceNotWatched } from './namespace-not-watched';
import { reconcileLoop } from './reconcile-loop';
import { retriesExhausted } from './retries-exhausted';
import { selectorExcludesOwnObject } from './selector-excludes-own-object';
import { unknownIndex } from './unknown-index';
import { unmergedServiceFiles } from './unmerged-service-files';
import { unsupportedFieldSelector } from './unsupported-field-selector';
import { watchStuckAhead } from './watch-stuck-ahead';
import { watchStuckExpired } from './watch-stuck-expired';

/** Causes come before their symptoms, so that a rule can point at the finding that explains its own. */
export const liveRules: readonly LiveRule[] = [
  unmergedServiceFiles,
  watchStuckExpired,
  watchStuckAhead,
  missingWatchPermission,
  informerStopped,
  cacheOutOfDate,
  namespaceNotWatched,
  selectorExcludesOwnObject,
  mapperScopeMismatch,
  mapperWrongPrimary,
  mapperKeyNotSet,
  missingPrimaryToSecondaryMapper,
  equalsIgnoresIdentity,
  activationBreaksCleanup,
  missingEventSource,
  ambiguousSecondary,
  unknownIndex,
  unsupportedFieldSelector,
  illegalOwnerReference,
  createConflict,
  deletionStuck,
  retriesExhausted,
  reconcileLoop,
  duplicateCache,
];
