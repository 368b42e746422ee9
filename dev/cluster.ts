import assert from 'node:assert/strict';
import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { Api } from './api';
import { type ControlPlanePrograms, controlPlanePrograms } from './control-plane-programs';
import { eventually } from './eventually';
import { Child, freePort, temporaryFolder } from './processes';

export interface ClusterOptions {
  apiserverArgs?: string[];
  etcdArgs?: string[];
  /** The loopback address of the API server: 127.0.0.1 unless given. */
  address?: string;
}

/** A real etcd and kube-apiserver on loopback. There is no kubelet and no garbage collector. */
export class Cluster {
  readonly folder = temporaryFolder('cluster');
  readonly token = randomBytes(16).toString('hex');
  /** As an administrator. */
  api!: Api;
  kubeconfig!: string;
  private etcd?: Child;
  private apiserver?: Child;

  private constructor(
    readonly programs: ControlPlanePrograms,
    readonly ports: { api: number; etcd: number; peer: number },
    private readonly options: ClusterOptions,
  ) {}

  static async start(options: ClusterOptions = {}): Promise<Cluster> {
    const ports = { api: await freePort(), etcd: await freePort(), peer: await freePort() };
    const cluster = new Cluster(await controlPlanePrograms(), ports, options);
    const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
    writeFileSync(cluster.file('sa.key'), privateKey.export({ type: 'pkcs1', format: 'pem' }));
    writeFileSync(cluster.file('tokens.csv'), `${cluster.token},admin,admin,system:masters\n`);
    cluster.startEtcd();
    await cluster.startApiServer();
    cluster.kubeconfig = cluster.writeKubeconfig();
    return cluster;
  }

  get address(): string {
    return this.options.address ?? '127.0.0.1';
  }

  get url(): string {
    return `https://${this.address}:${this.ports.api}`;
  }

  get etcdUrl(): string {
    return `http://127.0.0.1:${this.ports.etcd}`;
  }

  file(name: string): string {
    return path.join(this.folder, name);
  }

  /** Writes a kubeconfig for another identity, or for a relay in front of the API server. */
  writeKubeconfig({ token = this.token, server = this.url, namespace = 'default' } = {}): string {
    const file = this.file(`kubeconfig-${randomBytes(4).toString('hex')}`);
    const config = {
      apiVersion: 'v1',
      kind: 'Config',
      'current-context': 'cacheglass',
      clusters: [
        { name: 'cacheglass', cluster: { server, 'certificate-authority': this.file('apiserver.crt') } },
      ],
      users: [{ name: 'cacheglass', user: { token } }],
      contexts: [{ name: 'cacheglass', context: { cluster: 'cacheglass', user: 'cacheglass', namespace } }],
    };
    writeFileSync(file, JSON.stringify(config), { mode: 0o600 });
    return file;
  }

  startEtcd(): void {
    const peer = `http://127.0.0.1:${this.ports.peer}`;
    this.etcd = new Child(this.programs.etcd, [
      `--data-dir=${this.file('etcd')}`,
      `--listen-client-urls=${this.etcdUrl}`,
      `--advertise-client-urls=${this.etcdUrl}`,
      `--listen-peer-urls=${peer}`,
      `--initial-advertise-peer-urls=${peer}`,
      `--initial-cluster=default=${peer}`,
      '--unsafe-no-fsync',
      // Without it, an etcd that cannot be asked for progress makes watches fail with "Too large resource version".
      '--experimental-watch-progress-notify-interval=1s',
      ...(this.options.etcdArgs ?? []),
    ]);
  }

  async startApiServer(): Promise<void> {
    const apiserver = (this.apiserver = new Child(this.programs.apiserver, [
      `--etcd-servers=${this.etcdUrl}`,
      `--bind-address=${this.address}`,
      `--advertise-address=${this.address}`,
      `--secure-port=${this.ports.api}`,
      `--cert-dir=${this.folder}`,
      '--endpoint-reconciler-type=none',
      `--token-auth-file=${this.file('tokens.csv')}`,
      '--authorization-mode=RBAC',
      `--service-account-key-file=${this.file('sa.key')}`,
      `--service-account-signing-key-file=${this.file('sa.key')}`,
      `--service-account-issuer=${this.url}`,
      '--service-cluster-ip-range=127.77.0.0/16',
      '--disable-admission-plugins=ServiceAccount',
      ...(this.options.apiserverArgs ?? []),
    ]));
    const log = () => `${apiserver.output.slice(-2000)}\n${this.etcd?.output.slice(-1000)}`;
    await eventually(async () => {
      if (!apiserver.alive) return;
      assert.ok(existsSync(this.file('apiserver.key')), log());
      this.api = new Api(this.url, this.token, readFileSync(this.file('apiserver.crt')));
      await this.api.request('GET', '/readyz');
      await this.api.request('GET', '/api/v1/namespaces/default');
    }, 180_000);
    assert.ok(apiserver.alive, `kube-apiserver ended:\n${log()}`);
  }

  async stopApiServer(): Promise<void> {
    await this.apiserver?.stop();
  }

  async stop(): Promise<void> {
    await Promise.all([this.apiserver?.stop(), this.etcd?.stop()]);
  }
}

let shared: Promise<Cluster> | undefined;

/** One cluster for the whole test run. A test that stops or reconfigures its cluster starts its own. */
export function sharedCluster(): Promise<Cluster> {
  return (shared ??= Cluster.start());
}
