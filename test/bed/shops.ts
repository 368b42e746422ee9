// An operator on the Quarkus Operator SDK extension. A Shop's mode picks one of its planted faults.
import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import * as path from 'node:path';
import type { Manifest } from '../../dev/api';
import { type Cluster, sharedCluster } from '../../dev/cluster';
import { eventually } from '../../dev/eventually';
import { type OperatorOptions, startOperator } from '../../dev/java';
import { type Child, temporaryFolder } from '../../dev/processes';
import { cacheDir, fingerprint, maven, publish } from '../../dev/tools';
import { packageFile } from '../../src/package-files';

const GROUP = 'example.test';

export type Framework = 'quarkus' | 'spring' | 'junit';
export type ShopMode = '' | 'nomatch' | 'stamp' | 'hang' | 'hangnode' | 'elsewhere' | 'swallow' | 'npe';

export const frameworkFixture = (name: Framework) => packageFile('test', 'fixtures', 'frameworks', name);

export function frameworkProject(name: Framework, folder = path.join(temporaryFolder(), name)): string {
  cpSync(frameworkFixture(name), folder, { recursive: true });
  return folder;
}

/** The `target` folder of a fixture, built once for each content. */
export async function packagedFramework(name: Framework): Promise<string> {
  const sources = ['pom.xml', 'src/main'].map((part) => path.join(frameworkFixture(name), part));
  const folder = await publish(path.join(cacheDir, 'packaged', fingerprint(sources)), (draft) =>
    maven(frameworkProject(name, draft), [
      'package',
      '-Dmaven.test.skip',
      '-Dquarkus.analytics.disabled=true',
    ]),
  );
  return path.join(folder, 'target');
}

export class Shops {
  private constructor(
    readonly cluster: Cluster,
    readonly namespace: string,
    /** Points the operator at the cluster, and at this namespace alone. */
    readonly env: NodeJS.ProcessEnv,
  ) {}

  /** As an administrator, unless a `token` is given. The mode `elsewhere` writes to the namespace `other`. */
  static async prepare({ cluster, token }: { cluster?: Cluster; token?: string } = {}): Promise<Shops> {
    cluster ??= await sharedCluster();
    for (const kind of ['Shop', 'Tuner']) await cluster.api.defineKind(GROUP, kind);
    await cluster.api.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'other' } });
    const namespace = await cluster.api.namespace('shop');
    return new Shops(cluster, namespace, {
      KUBECONFIG: cluster.writeKubeconfig({ namespace, token }),
      QUARKUS_ANALYTICS_DISABLED: 'true',
      QUARKUS_OPERATOR_SDK_CONTROLLERS_SHOP_NAMESPACES: namespace,
      QUARKUS_OPERATOR_SDK_CONTROLLERS_TUNER_NAMESPACES: namespace,
    });
  }

  /** The arguments of `java` that run it as packaged. */
  static async args(): Promise<string[]> {
    return ['-jar', path.join(await packagedFramework('quarkus'), 'quarkus-app', 'quarkus-run.jar')];
  }

  /** The caller stops it. */
  async start(options: Partial<OperatorOptions> = {}): Promise<Child> {
    const env = { ...this.env, ...options.env };
    const operator = startOperator({
      args: await Shops.args(),
      kubeconfig: env.KUBECONFIG!,
      ...options,
      env,
    });
    await eventually(() => assert.ok(!operator.alive || /Installed features/.test(operator.output)), 170_000);
    assert.ok(operator.alive, operator.output);
    return operator;
  }

  shop(name: string, mode: ShopMode = ''): Promise<Manifest> {
    const metadata = { name, namespace: this.namespace, labels: { tier: 'live' } };
    return this.cluster.api.apply({
      apiVersion: `${GROUP}/v1`,
      kind: 'Shop',
      metadata,
      spec: { mode, replicas: 2 },
    });
  }

  /** It fights the Shop of the same name over the replicas of their Deployment. */
  tuner(name: string, replicas = 5): Promise<Manifest> {
    const metadata = { name, namespace: this.namespace };
    return this.cluster.api.apply({ apiVersion: `${GROUP}/v1`, kind: 'Tuner', metadata, spec: { replicas } });
  }
}
