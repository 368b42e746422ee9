import { rules } from '..';
import type { Build } from '../../model/build';
import type { Finding } from '../../model/finding';

export function checkBuild(build: Build): Finding[] {
  return rules.flatMap((rule) => [...(rule.build?.(build) ?? [])]);
}
