import assert from 'node:assert/strict';
import { keyOf } from '../../../src/model/keys';
import type { Api, Manifest } from '../../../dev/api';
import { eventually } from '../../../dev/eventually';
import { sourceOf } from './project';
import type { Scenario } from './scenario';
import type { Stage } from './stage';

const RBAC = 'rbac.authorization.k8s.io';

/** One operator on a stage, with a namespace and a primary of its own. */
export class Scene {
  /** The primary has the name of the namespace, so that it is unique even when it is cluster-scoped. */
  readonly primary: Manifest;
  readonly group: string;
  readonly controller: string;
  readonly className: string;
  private readonly kinds: { kind: string; namespaced: boolean }[];
  private revision = 0;

  constructor(
    readonly stage: Stage,
    readonly scenario: Scenario,
    readonly namespace: string,
  ) {
    this.controller = scenario.name.toLowerCase();
    this.className = `${stage.variant}.${scenario.name}`;
    this.group = `${this.controller}.${stage.variant}.test`;
    const declared = sourceOf(scenario, stage.variant).matchAll(/@Group\("(.*)"\)[^]*?class (\w+)([^{]*)/g);
    this.kinds = [...declared]
      .filter(([, group]) => group === this.group)
      .map(([, , kind, rest]) => ({ kind, namespaced: rest.includes('Namespaced') }));
    const [{ kind, namespaced }] = this.kinds;
    this.primary = {
      apiVersion: `${this.group}/v1`,
      kind,
      metadata: { name: namespace, ...(namespaced && { namespace }) },
      spec: { targetName: namespace },
    };
  }

  get api(): Api {
    return this.stage.cluster.api;
  }

  get isFaulty(): boolean {
    return this.stage.variant === 'faulty';
  }

  get primaryKey(): string {
    return keyOf(this.primary.metadata);
  }

  /** The records of the stage's log that are about this operator, each with its stack trace. */
  get log(): string {
    const mine = [this.namespace, this.className, this.group];
    return this.stage.operator.output
      .split(/^(?=(?:[\d:.TZ-]+ )?\[.*\] (?:TRACE|DEBUG|INFO|WARN|ERROR) )/m)
      .filter((record) => mine.some((word) => record.includes(word)))
      .join('');
  }

  /** Defines its kinds, and lets the operator use them. */
  async install(): Promise<void> {
    for (const { kind, namespaced } of this.kinds) {
      await this.api.defineKind(this.group, kind, namespaced ? 'Namespaced' : 'Cluster');
    }
    await this.grant('own', { apiGroups: [this.group, `absent.${this.group}`], resources: ['*'] });
    await this.scenario.prepare?.(this);
  }

  /** Allows every verb, in one namespace or in all. */
  async grant(
    name: string,
    rule: { apiGroups: string[]; resources: string[] },
    namespace?: string,
  ): Promise<void> {
    const kind = namespace ? 'Role' : 'ClusterRole';
    const metadata = { name: `${this.namespace}-${name}`, namespace };
    await this.api.apply({ apiVersion: `${RBAC}/v1`, kind, metadata, rules: [{ ...rule, verbs: ['*'] }] });
    await this.api.apply({
      apiVersion: `${RBAC}/v1`,
      kind: `${kind}Binding`,
      metadata,
      roleRef: { apiGroup: RBAC, kind, name: metadata.name },
      subjects: [{ kind: 'ServiceAccount', name: this.stage.account, namespace: 'default' }],
    });
  }

  /** An object in its namespace, named like the primary unless `metadata` says otherwise. */
  object(kind: string, metadata: Partial<Manifest['metadata']> = {}, rest: object = {}): Manifest {
    const apiVersion = { Role: `${RBAC}/v1`, Deployment: 'apps/v1' }[kind] ?? 'v1';
    return {
      apiVersion,
      kind,
      metadata: { name: this.namespace, namespace: this.namespace, ...metadata },
      ...rest,
    };
  }

  create(): Promise<Manifest> {
    return this.api.apply(this.primary);
  }

  /** Changes the primary's spec, so that it is reconciled again. */
  touch(): Promise<Manifest> {
    return this.api.patch(this.primary, { spec: { revision: ++this.revision } });
  }

  async isReconciled(): Promise<boolean> {
    const primary = await this.api.get(this.primary);
    return primary !== undefined && primary.status?.observedGeneration === primary.metadata.generation;
  }

  /** Waits until the primary's latest generation is reconciled, and gives the primary. */
  reconciled(): Promise<Manifest> {
    return this.until(async () => {
      assert.ok(await this.isReconciled(), 'The primary is not reconciled.');
      return (await this.api.get(this.primary))!;
    });
  }

  /** Creates the primary, and changes it once its first reconcile has ended, well or not. */
  async reconcileTwice(): Promise<void> {
    await this.create();
    await this.until(async () =>
      assert.ok(/\] (WARN|ERROR) /.test(this.log) || (await this.isReconciled()), 'No reconcile.'),
    );
    await this.touch();
  }

  /** Makes the fault show, and waits until the faulty operator has misbehaved or the twin has done its work. */
  async play(): Promise<void> {
    const { provoke, symptom, works } = this.scenario;
    await (provoke ? provoke(this) : this.reconcileTwice());
    if (!this.isFaulty) await (works ? this.until(() => works(this)) : this.reconciled());
    else
      await this.until(() =>
        symptom instanceof RegExp ? assert.ok(symptom.test(this.log), `No ${symptom}.`) : symptom(this),
      );
  }

  /** As `eventually`, with the operator's log in the failure. */
  until<T>(check: () => T | Promise<T>, timeoutMs = 120_000): Promise<T> {
    return eventually(check, timeoutMs).catch((error: Error) => {
      const lines = (this.log || this.stage.operator.output)
        .split('\n')
        .filter((line) => !/^\s+(at|\.\.\.) /.test(line));
      throw new Error(`${this.className}: ${error.message}\n${lines.join('\n').slice(-2500)}`, {
        cause: error,
      });
    });
  }

  /** Leaves no primary that a later operator of the same kind would take up. */
  async remove(): Promise<void> {
    if (this.primary.metadata.namespace === undefined) await this.api.delete(this.primary);
  }
}
