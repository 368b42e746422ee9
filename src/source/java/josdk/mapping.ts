import type { Machine } from '../evaluator/machine';
import { type Call, Native, UNKNOWN, type Value } from '../evaluator/values';

/** What a factory of JOSDK's `Mappers` gives. */
export class StockMapper extends Native {
  constructor(
    machine: Machine,
    readonly factory: Call,
  ) {
    super(machine);
  }

  call({ name, args: [resource] }: Call): Value | undefined {
    return name === 'toPrimaryResourceIDs' && isMapped(resource)
      ? new StockResult(this.machine, this)
      : UNKNOWN;
  }
}

/** The ids that a stock mapper gives for the object being mapped. Any use but returning them makes them unknown. */
export class StockResult extends Native {
  touched = false;

  constructor(
    machine: Machine,
    readonly mapper: StockMapper,
  ) {
    super(machine);
  }

  call(): undefined {
    return undefined;
  }

  override forget(): void {
    this.touched = true;
  }
}

/** A `ResourceID`, with the call that makes it. */
export class ResourceId extends Native {
  constructor(
    machine: Machine,
    readonly made: Call,
  ) {
    super(machine);
  }

  call(): Value {
    return UNKNOWN;
  }
}

/** The value is the object that a mapper was called with, or what these getters give for it. */
export function isMapped(value: Value | undefined, ...path: string[]): boolean {
  return (
    value?.kind === 'unknown' && value.trace?.root === 'mapped' && value.trace.path.join() === path.join()
  );
}
