import assert from 'node:assert/strict';
import { cpSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { cacheDir, maven, publish } from '../../dev/tools';
import type { Reader } from '../../src/live';
import { packageFile } from '../../src/package-files';
import type { Manifest } from '../../dev/api';
import { type Cluster, sharedCluster } from '../../dev/cluster';
import { eventually } from '../../dev/eventually';
import { classArgs, compileOperator, JOSDK_5, type OperatorOptions, startOperator } from '../../dev/java';
import type { Child } from '../../dev/processes';

const GROUP = 'attach.cacheglass.test';
const fixtures = packageFile('test', 'fixtures', 'attach');
export const PROBE_PORT = 7437;

/** The smallest operator with a workflow, in a namespace of its own. Each Lamp gets a ConfigMap. */
export class Lamps {
  private readonly started: Child[] = [];

  private constructor(
    readonly cluster: Cluster,
    readonly namespace: string,
    readonly kubeconfig: string,
  ) {}

  static async prepare(own?: Cluster): Promise<Lamps> {
    const cluster = own ?? (await sharedCluster());
    await cluster.api.defineKind(GROUP, 'Lamp');
    const namespace = await cluster.api.namespace('lamps');
    return new Lamps(cluster, namespace, cluster.writeKubeconfig({ namespace }));
  }

  /** The arguments of `java` that run it from a plain class path. */
  static async args(...programArgs: string[]): Promise<string[]> {
    const classpath = await compileOperator([path.join(fixtures, 'operator')], JOSDK_5);
    return classArgs(classpath, 'lamps.LampOperator', ...programArgs);
  }

  /** What a Maven project of this packaging is made from. */
  static sourcesOf(packaging: string): string[] {
    return [path.join(fixtures, packaging), path.join(fixtures, 'operator')];
  }

  static writeProject(packaging: string, folder: string): void {
    const [project, operator] = Lamps.sourcesOf(packaging);
    cpSync(project!, folder, { recursive: true });
    cpSync(operator!, path.join(folder, 'src', 'main', 'java'), { recursive: true });
  }

  async start(options: Partial<OperatorOptions> = {}): Promise<Child> {
    const args = options.args ?? (await Lamps.args());
    return this.running(startOperator({ kubeconfig: this.kubeconfig, ...options, args }));
  }

  async running(operator: Child): Promise<Child> {
    this.started.push(operator);
    await eventually(
      () => assert.ok(!operator.alive || operator.output.includes('Lamps are running'), operator.output),
      170_000,
    );
    assert.ok(operator.alive, operator.output);
    return operator;
  }

  lamp(name: string, colour = 'red'): Manifest {
    const metadata = { name, namespace: this.namespace };
    return { apiVersion: `${GROUP}/v1`, kind: 'Lamp', metadata, spec: { colour } };
  }

  /** Creates a Lamp, and waits until the operator has done its work. */
  async light(name: string): Promise<void> {
    const { namespace, cluster } = this;
    await cluster.api.apply(this.lamp(name));
    const settings = {
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { name: `${name}-settings`, namespace },
    };
    await eventually(async () => assert.ok(await cluster.api.get(settings), `${name} was not reconciled`));
  }

  /** Waits until both caches and the index hold just these Lamps. Other ConfigMaps do not count. */
  async expectCached(reader: Reader, names: string[]): Promise<void> {
    const keys = names.map((name) => `${this.namespace}/${name}`);
    await eventually(async () => {
      const { sources, controllers } = await reader.read('state', {});
      assert.deepEqual(
        controllers.map(({ name }) => name),
        ['lamp-reconciler'],
      );
      assert.deepEqual(sources.map(({ type }) => type.kind).sort(), ['ConfigMap', 'Lamp']);
      for (const { id, type, indexes } of sources) {
        const suffix = type.kind === 'Lamp' ? '' : '-settings';
        const { items } = await reader.read('objects', { source: id, contains: suffix });
        assert.deepEqual(
          items.map(({ key }) => key),
          keys.map((key) => key + suffix),
        );
        if (type.kind === 'Lamp') continue;
        const index = indexes.find(({ kind }) => kind === 'primary')!.name;
        assert.deepEqual(
          (await reader.read('index', { source: id, index })).items.map(({ key }) => key),
          keys,
        );
      }
    });
  }

  /** A Deployment of one container. No process runs for it. */
  deploy(name: string, container: object = {}): Promise<Manifest> {
    const labels = { app: name };
    return this.cluster.api.apply({
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: { name, namespace: this.namespace },
      spec: {
        selector: { matchLabels: labels },
        template: {
          metadata: { labels },
          spec: { containers: [{ name: 'operator', image: 'lamps:1', ...container }] },
        },
      },
    });
  }

  /** A Deployment that names a probe, and with a token the Secret that holds it. */
  async deployProbed(name: string, token?: string): Promise<Manifest> {
    const env: object[] = [{ name: 'CACHEGLASS_PORT', value: String(PROBE_PORT) }];
    if (token) {
      const metadata = { name, namespace: this.namespace };
      await this.cluster.api.apply({ apiVersion: 'v1', kind: 'Secret', metadata, stringData: { token } });
      env.push({ name: 'CACHEGLASS_TOKEN', valueFrom: { secretKeyRef: { name, key: 'token' } } });
    }
    return this.deploy(name, { env });
  }

  async stop(): Promise<void> {
    await Promise.all(this.started.map((operator) => operator.stop()));
  }
}

/** The launcher of Maven 3.9, which Quarkus's dev mode insists on. */
export async function recentMaven(): Promise<string> {
  const version = '3.9.16';
  const folder = await publish(path.join(cacheDir, `maven-${version}`), (draft) => {
    writeFileSync(
      path.join(draft, 'pom.xml'),
      '<project><modelVersion>4.0.0</modelVersion><groupId>tools</groupId><artifactId>maven</artifactId><version>1</version></project>',
    );
    return maven(draft, [
      'org.apache.maven.plugins:maven-dependency-plugin:3.8.1:unpack',
      `-Dartifact=org.apache.maven:apache-maven:${version}:tar.gz:bin`,
      `-DoutputDirectory=${draft}`,
      `-DmarkersDirectory=${draft}`,
    ]);
  });
  return path.join(folder, `apache-maven-${version}`, 'bin', 'mvn');
}
