import type { Finding } from '../../../model/finding';
import type { RuleId } from '../../../model/rule-ids';
import type { Wiring } from '../../../model/wiring';
import { cacheReadBeforeStart } from './cache-read-before-start';
import { callbackTypeMismatch } from './callback-type-mismatch';
import type { GoRule } from './common';
import { duplicateName } from './duplicate-name';
import { generationFilterDropsUpdates } from './generation-filter-drops-updates';
import { illegalOwnerReference } from './illegal-owner-reference';
import { invalidSelector } from './invalid-selector';
import { mapperKeyNotSet } from './mapper-key-not-set';
import { mapperScopeMismatch } from './mapper-scope-mismatch';
import { missingWatchPermission } from './missing-watch-permission';
import { namespaceNotWatched } from './namespace-not-watched';
import { selectorMatchesEverything } from './selector-matches-everything';
import { unknownIndex } from './unknown-index';
import { unsupportedFieldSelector } from './unsupported-field-selector';
import { watchStuckAhead } from './watch-stuck-ahead';

const rules: [RuleId, GoRule][] = [
  ['cache-read-before-start', cacheReadBeforeStart],
  ['callback-type-mismatch', callbackTypeMismatch],
  ['duplicate-name', duplicateName],
  ['generation-filter-drops-updates', generationFilterDropsUpdates],
  ['illegal-owner-reference', illegalOwnerReference],
  ['invalid-selector', invalidSelector],
  ['mapper-key-not-set', mapperKeyNotSet],
  ['mapper-scope-mismatch', mapperScopeMismatch],
  ['missing-watch-permission', missingWatchPermission],
  ['namespace-not-watched', namespaceNotWatched],
  ['selector-matches-everything', selectorMatchesEverything],
  ['unknown-index', unknownIndex],
  ['unsupported-field-selector', unsupportedFieldSelector],
  ['watch-stuck-ahead', watchStuckAhead],
];

/** The cases that only controller-runtime has. What it shares with JOSDK is in the folder above. */
export const goRules: ((wiring: Wiring) => Iterable<Finding>)[] = rules.map(
  ([rule, check]) =>
    ({ controllerRuntime }) =>
      (controllerRuntime?.modules ?? []).flatMap((module) =>
        [...check(module)].map((fault): Finding => ({ rule, evidence: 'source', ...fault })),
      ),
);
