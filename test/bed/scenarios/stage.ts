import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { connect, type Connection, urlTarget } from '../../../src/live';
import { groupsOf } from '../../../src/model/groups';
import { type Cluster, sharedCluster } from '../../../dev/cluster';
import { announcementOf, startOperator } from '../../../dev/java';
import type { Child } from '../../../dev/processes';
import { launchArguments } from './project';
import { josdkOf, type Scenario, type Variant } from './scenario';
import { Scene } from './scene';

export interface StageOptions {
  /** The shared one unless given. */
  cluster?: Cluster;
  /** Where the operator reaches the API server, if through a relay. */
  server?: string;
  /** Run under this token, in place of the stage's own account. */
  token?: string;
  /** The agent's options, or false to run without it. */
  agent?: string | false;
  /** Log JOSDK and fabric8 at debug level. */
  debug?: boolean;
  jvmArgs?: string[];
}

/** One JVM that runs some faulty operators of one JOSDK version, or their twins, under an account of its own. */
export class Stage {
  readonly account = `stage-${randomBytes(4).toString('hex')}`;
  readonly scenes: Scene[] = [];
  operator!: Child;
  private kubeconfig!: string;
  private args!: string[];

  private constructor(
    readonly variant: Variant,
    readonly cluster: Cluster,
    private readonly options: StageOptions,
  ) {}

  static async start(scenarios: Scenario[], variant: Variant, options: StageOptions = {}): Promise<Stage> {
    const [args, cluster] = await Promise.all([
      launchArguments(scenarios, variant),
      options.cluster ?? sharedCluster(),
    ]);
    const stage = new Stage(variant, cluster, options);
    const token = await cluster.api.account(stage.account, [
      { apiGroups: [''], resources: ['configmaps', 'secrets', 'limitranges'], verbs: ['*'] },
      { apiGroups: ['apps', 'rbac.authorization.k8s.io'], resources: ['*'], verbs: ['*'] },
    ]);
    stage.kubeconfig = cluster.writeKubeconfig({ token: options.token ?? token, server: options.server });
    for (const scenario of scenarios) {
      const prefix = scenario.name.replace(/(?<=.)[A-Z]/g, '-$&').toLowerCase();
      stage.scenes.push(new Scene(stage, scenario, await cluster.api.namespace(prefix)));
    }
    await Promise.all(stage.scenes.map((scene) => scene.install()));
    const operators = stage.scenes.map(({ className, primary }) =>
      [className, primary.metadata.namespace ?? []].flat().join('='),
    );
    stage.args = [...args, ...operators];
    stage.startOperator();
    return stage;
  }

  /** Starts as few JVMs as these scenarios need, and gives their scenes in the same order. */
  static async startAll(
    scenarios: Scenario[],
    variant: Variant,
    options: StageOptions = {},
  ): Promise<Scene[]> {
    const stages = await Promise.all(
      Stage.split(scenarios, variant).map((group) => Stage.start(group, variant, options)),
    );
    const scenes = stages.flatMap((stage) => stage.scenes);
    return scenarios.map((scenario) => scenes.find((scene) => scene.scenario === scenario)!);
  }

  /** Those that can share a JVM. */
  static split(scenarios: Scenario[], variant: Variant): Scenario[][] {
    return groupsOf(scenarios, (scenario) => (scenario.fatJar ? scenario.name : josdkOf(scenario, variant)));
  }

  static async stopAll(scenes: Scene[]): Promise<void> {
    await Promise.all([...new Set(scenes.map(({ stage }) => stage))].map((stage) => stage.stop()));
  }

  /** Starts the JVM, or starts it again after `operator.stop()`. */
  startOperator(): void {
    assert.ok(!this.operator?.alive, 'The operator is running.');
    const { agent, debug, jvmArgs = [] } = this.options;
    const logging = debug
      ? ['io.javaoperatorsdk', 'io.fabric8'].map((name) => `-Dorg.slf4j.simpleLogger.log.${name}=debug`)
      : [];
    // A client that recovers from a 410 says so only at this level.
    logging.push(
      '-Dorg.slf4j.simpleLogger.log.io.fabric8.kubernetes.client.informers.impl.cache.Reflector=debug',
    );
    this.operator = startOperator({
      args: this.args,
      kubeconfig: this.kubeconfig,
      agent,
      jvmArgs: [...logging, ...jvmArgs],
    });
  }

  /** Connects to the probe. The caller closes the connection. */
  async connect(): Promise<Connection> {
    const { url, token } = await announcementOf(this.operator);
    return connect(urlTarget(url, token));
  }

  async stop(): Promise<void> {
    await this.operator.stop();
    await Promise.all(this.scenes.map((scene) => scene.remove()));
  }
}
