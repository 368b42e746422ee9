import type { Finding } from '../../model/finding';
import type { Wiring } from '../../model/wiring';

const rules: ((wiring: Wiring) => Iterable<Finding>)[] = [];

export function checkWiring(wiring: Wiring): Finding[] {
  return rules.flatMap((rule) => [...rule(wiring)]);
}
