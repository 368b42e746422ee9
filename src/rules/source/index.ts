import type { Finding } from '../../model/finding';
import type { Wiring } from '../../model/wiring';
import type { SourceRule } from './common';
import { activationBreaksCleanup } from './activation-breaks-cleanup';
import { activationDependsOnPrimary } from './activation-depends-on-primary';
import { ambiguousSecondary } from './ambiguous-secondary';
import { annotationNotInherited } from './annotation-not-inherited';
import { apiCallInMapper } from './api-call-in-mapper';
import { cacheReadBeforeStart } from './cache-read-before-start';
import { callbackTypeMismatch } from './callback-type-mismatch';
import { duplicateName } from './duplicate-name';
import { equalsIgnoresIdentity } from './equals-ignores-identity';
import { generationFilterDropsUpdates } from './generation-filter-drops-updates';
import { illegalOwnerReference } from './illegal-owner-reference';
import { informerStopped } from './informer-stopped';
import { invalidSelector } from './invalid-selector';
import { mapperKeyNotSet } from './mapper-key-not-set';
import { mapperScopeMismatch } from './mapper-scope-mismatch';
import { mapperWrongPrimary } from './mapper-wrong-primary';
import { missingEventSource } from './missing-event-source';
import { missingPrimaryToSecondaryMapper } from './missing-primary-to-secondary-mapper';
import { missingSecondaryToPrimaryMapper } from './missing-secondary-to-primary-mapper';
import { missingWatchPermission } from './missing-watch-permission';
import { namespaceConfigConflict } from './namespace-config-conflict';
import { namespaceNotWatched } from './namespace-not-watched';
import { selectorExcludesOwnObject } from './selector-excludes-own-object';
import { selectorMatchesEverything } from './selector-matches-everything';
import { unknownDependency } from './unknown-dependency';
import { unknownIndex } from './unknown-index';
import { unsupportedFieldSelector } from './unsupported-field-selector';
import { watchStuckAhead } from './watch-stuck-ahead';
import { workflowCycle } from './workflow-cycle';
import { workflowInvocationMismatch } from './workflow-invocation-mismatch';

const rules: SourceRule[] = [
  activationBreaksCleanup,
  activationDependsOnPrimary,
  ambiguousSecondary,
  annotationNotInherited,
  apiCallInMapper,
  cacheReadBeforeStart,
  callbackTypeMismatch,
  duplicateName,
  equalsIgnoresIdentity,
  generationFilterDropsUpdates,
  illegalOwnerReference,
  informerStopped,
  invalidSelector,
  mapperKeyNotSet,
  mapperScopeMismatch,
  mapperWrongPrimary,
  missingEventSource,
  missingPrimaryToSecondaryMapper,
  missingSecondaryToPrimaryMapper,
  missingWatchPermission,
  namespaceConfigConflict,
  namespaceNotWatched,
  selectorExcludesOwnObject,
  selectorMatchesEverything,
  unknownDependency,
  unknownIndex,
  unsupportedFieldSelector,
  watchStuckAhead,
  workflowCycle,
  workflowInvocationMismatch,
];

export function checkWiring(wiring: Wiring): Finding[] {
  const findings = rules.flatMap((rule) => [...rule(wiring)]);
  // Code that several paths or controllers share is at fault once.
  const keyOf = ({ rule, location, message }: Finding): string => JSON.stringify([rule, location, message]);
  return [...new Map(findings.map((finding) => [keyOf(finding), finding])).values()];
}
