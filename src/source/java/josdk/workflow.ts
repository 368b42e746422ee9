import type { ConditionKind } from '../../../model/wiring';
import type { Machine } from '../evaluator/machine';
import { type Call, type Instance, isNull, Native, UNKNOWN, type Value } from '../evaluator/values';
import { Sequence } from '../library/sequence';
import type { Syntax } from '../syntax/syntax';
import { asDependent } from './dependent';
import type { Observations } from './observations';
import type { Setting } from './settings';

export interface WorkflowNode {
  /** Absent when the dependent's class has no source here. */
  dependent?: Instance;
  at: Syntax;
  name?: Setting;
  conditions: Partial<Record<ConditionKind, Setting>>;
  dependsOn: Setting[];
  /** It is added on some paths only. */
  optional?: boolean;
}

/** By the name of the `@Dependent` attribute, which the builder's methods share. */
export const conditionKinds = new Map<string, ConditionKind>([
  ['activationCondition', 'activation'],
  ['reconcilePrecondition', 'reconcile'],
  ['readyPostcondition', 'ready'],
  ['deletePostcondition', 'delete'],
]);

/** A `WorkflowBuilder`, and the workflow that it builds. */
export class Workflow extends Native {
  readonly nodes: WorkflowNode[] = [];
  /** Unseen code may have added nodes. */
  open = false;
  private built = false;

  constructor(
    machine: Machine,
    private readonly observations: Observations,
    readonly at: Syntax,
  ) {
    super(machine);
  }

  /** The nodes whose sources are registered at the start. */
  get unconditional(): WorkflowNode[] {
    return this.nodes.filter(({ conditions }) => !conditions.activation);
  }

  override forget(): void {
    this.open ||= !this.built;
  }

  call({ name, args, at, argNodes }: Call): Value | undefined {
    const { machine, observations } = this;
    const [first = UNKNOWN, second] = args;
    const where = argNodes[0] ?? at;
    const current = this.nodes.at(-1);
    const condition = conditionKinds.get(
      name.replace(/^with(.)/, (_, letter: string) => letter.toLowerCase()),
    );
    if (condition && current) {
      if (!isNull(first)) current.conditions[condition] = { value: first, at: where };
      return this;
    }
    switch (name) {
      case 'addDependentResource':
      case 'addDependentResourceAndConfigure':
        this.nodes.push({
          dependent: asDependent(machine, first),
          at: where,
          name: second && { value: second, at: argNodes[1] ?? at },
          conditions: {},
          dependsOn: [],
          optional: this.uncertain,
        });
        return this;
      case 'dependsOn':
        Sequence.ofArguments(machine, args).items.forEach(({ value }, index) =>
          current?.dependsOn.push({
            value: asDependent(machine, value) ?? UNKNOWN,
            at: argNodes[index] ?? where,
          }),
        );
        return this;
      case 'withThrowExceptionFurther':
        return this;
      case 'build':
        if (!this.built) observations.workflows.push(this);
        this.built = true;
        return this;
      case 'reconcile':
      case 'cleanup':
        for (const { dependent } of this.unconditional)
          if (dependent) observations.reconciled.set(dependent, at);
        return UNKNOWN;
      default:
        return undefined;
    }
  }
}
