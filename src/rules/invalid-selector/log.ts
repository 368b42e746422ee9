import type { LogRuleFactory } from '../engine/log/rule';
import { statedRule } from '../engine/log/stated';

export const log: LogRuleFactory = statedRule(
  'invalid-selector',
  {
    pattern: /unable to parse requirement: ([^"]{1,120}?)(?=\. Received|, metadata=|"|$)/,
    message: (problem) =>
      `A label selector is malformed (${problem.trim()}), so every list and watch that uses it fails. Correct the selector; "cacheglass check" points at the character.`,
  },
  {
    pattern: /invalid selector: '([^']*)'; can't understand '([^']*)'/,
    message: (selector, part) =>
      `The field selector "${selector}" is malformed at "${part}", so every list and watch that uses it fails. Write each term as field=value or field!=value.`,
  },
);
