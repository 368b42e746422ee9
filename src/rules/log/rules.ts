import { activationBreaksCleanup } from './activation-breaks-cleanup';
import { ambiguousSecondary } from './ambiguous-secondary';
import { cacheReadBeforeStart } from './cache-read-before-start';
import { callbackTypeMismatch } from './callback-type-mismatch';
import { createConflict } from './create-conflict';
import { deletionStuck } from './deletion-stuck';
import { duplicateName } from './duplicate-name';
import { equalsIgnoresIdentity } from './equals-ignores-identity';
import { illegalOwnerReference } from './illegal-owner-reference';
import { informerStopped } from './informer-stopped';
import { invalidSelector } from './invalid-selector';
import { mapperScopeMismatch } from './mapper-scope-mismatch';
import { missingEventSource } from './missing-event-source';
import { missingSecondaryToPrimaryMapper } from './missing-secondary-to-primary-mapper';
import { missingWatchPermission } from './missing-watch-permission';
import { mixedClientVersions } from './mixed-client-versions';
import { namespaceConfigConflict } from './namespace-config-conflict';
import { namespaceNotWatched } from './namespace-not-watched';
import { retriesExhausted } from './retries-exhausted';
import { unknownDependency } from './unknown-dependency';
import { unknownIndex } from './unknown-index';
import { unsupportedFieldSelector } from './unsupported-field-selector';
import { watchStuckAhead } from './watch-stuck-ahead';
import { watchStuckExpired } from './watch-stuck-expired';
import { workflowCycle } from './workflow-cycle';
import { workflowInvocationMismatch } from './workflow-invocation-mismatch';
import type { LogRuleFactory } from './rule';

export const logRules: LogRuleFactory[] = [
  activationBreaksCleanup,
  ambiguousSecondary,
  cacheReadBeforeStart,
  callbackTypeMismatch,
  createConflict,
  deletionStuck,
  duplicateName,
  equalsIgnoresIdentity,
  illegalOwnerReference,
  informerStopped,
  invalidSelector,
  mapperScopeMismatch,
  missingEventSource,
  missingSecondaryToPrimaryMapper,
  missingWatchPermission,
  mixedClientVersions,
  namespaceConfigConflict,
  namespaceNotWatched,
  retriesExhausted,
  unknownDependency,
  unknownIndex,
  unsupportedFieldSelector,
  watchStuckAhead,
  watchStuckExpired,
  workflowCycle,
  workflowInvocationMismatch,
];
