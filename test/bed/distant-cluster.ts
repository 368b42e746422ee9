import assert from 'node:assert/strict';
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { stringify } from 'yaml';
import { Cluster } from '../../dev/cluster';
import { eventually } from '../../dev/eventually';
import { Child, temporaryFolder } from '../../dev/processes';
import { run } from '../../dev/tools';
import { FakePlugin } from './fake-plugin';
import { FakeProxy } from './fake-proxy';

/** The environment in which kubectl would be run. */
export type Setup = { KUBECONFIG: string } & Record<string, string>;

const NO_PROXIES = Object.fromEntries(
  ['HTTPS_PROXY', 'HTTP_PROXY', 'NO_PROXY']
    .flatMap((name) => [name, name.toLowerCase()])
    .map((name) => [name, '']),
);

/**
 * A real API server that takes client certificates. It is at 127.0.0.2, since VS Code leaves requests to 127.0.0.1
 * alone, and so would hide what it does to any other cluster's.
 */
export class DistantCluster {
  proxy!: FakeProxy;
  private plainServer!: Child;
  private plainUrl!: string;

  private constructor(
    readonly cluster: Cluster,
    readonly identity: { 'client-certificate': string; 'client-key': string },
  ) {}

  static async start(): Promise<DistantCluster> {
    const folder = temporaryFolder('client');
    const [cert, key] = [path.join(folder, 'ann.crt'), path.join(folder, 'ann.key')];
    const request = 'req -x509 -newkey rsa:2048 -nodes -days 2 -subj /O=system:masters/CN=ann'.split(' ');
    await run('openssl', [...request, '-out', cert, '-keyout', key]);
    const cluster = await Cluster.start({
      address: '127.0.0.2',
      apiserverArgs: [`--client-ca-file=${cert}`],
    });
    const distant = new DistantCluster(cluster, { 'client-certificate': cert, 'client-key': key });
    distant.proxy = await FakeProxy.start(cluster.address, cluster.ports.api);
    const args = ['proxy', '--port=0', `--kubeconfig=${cluster.kubeconfig}`];
    const plain = (distant.plainServer = new Child(distant.kubectl, args, { env: NO_PROXIES }));
    const apiGroup = 'rbac.authorization.k8s.io';
    await cluster.api.apply({
      apiVersion: `${apiGroup}/v1`,
      kind: 'ClusterRoleBinding',
      metadata: { name: 'on-call' },
      roleRef: { apiGroup, kind: 'ClusterRole', name: 'cluster-admin' },
      subjects: [{ apiGroup, kind: 'Group', name: 'on-call' }],
    });
    distant.plainUrl = await eventually(() => `http://${/127\.0\.0\.1:\d+/.exec(plain.output)![0]}`);
    return distant;
  }

  get kubectl(): string {
    const kubectl = this.cluster.programs.sibling('kubectl');
    assert.ok(kubectl, 'kubectl is needed beside kube-apiserver');
    return kubectl;
  }

  /** With the client certificate, unless another user is given. */
  config(user: object = this.identity, cluster: object = {}) {
    const trust = { server: this.cluster.url, 'certificate-authority': this.cluster.file('apiserver.crt') };
    return {
      apiVersion: 'v1',
      kind: 'Config',
      'current-context': 'far',
      clusters: [{ name: 'far', cluster: { ...trust, ...cluster } }],
      users: [{ name: 'far', user }],
      contexts: [{ name: 'far', context: { cluster: 'far', user: 'far' } }] as object[],
    };
  }

  save(content: object | string | Buffer, folder = temporaryFolder('kube')): Setup {
    const file = path.join(folder, 'config');
    writeFileSync(
      file,
      typeof content === 'string' || Buffer.isBuffer(content) ? content : stringify(content),
    );
    return { ...NO_PROXIES, KUBECONFIG: file };
  }

  setup(user?: object, cluster?: object, folder?: string): Setup {
    return this.save(this.config(user, cluster), folder);
  }

  /** Only a proxy knows this name. */
  get hidden(): object {
    return {
      server: `https://api.cacheglass.test:${this.cluster.ports.api}`,
      'tls-server-name': 'kubernetes',
    };
  }

  get plain(): object {
    return { server: this.plainUrl, 'certificate-authority': undefined };
  }

  async stop(): Promise<void> {
    this.proxy.close();
    await Promise.all([this.plainServer.stop(), this.cluster.stop()]);
  }
}

export async function withSetup<T>(setup: Setup, work: () => Promise<T>): Promise<T> {
  const before = Object.keys(setup).map((name) => [name, process.env[name]] as const);
  Object.assign(process.env, setup);
  try {
    return await work();
  } finally {
    for (const [name, value] of before) {
      if (value === undefined) delete process.env[name];
      else process.env[name] = value;
    }
  }
}

const read = (file: string, encoding: BufferEncoding = 'utf8') => readFileSync(file, encoding);
const joined = (...setups: Setup[]): Setup => ({
  ...setups[0],
  KUBECONFIG: setups.map(({ KUBECONFIG }) => KUBECONFIG).join(path.delimiter),
});

/** Kubeconfigs with which kubectl reaches the cluster as an administrator. */
export const workingSetups: Record<string, (far: DistantCluster) => Setup> = {
  'a client certificate': (far) => far.setup(),
  'certificates as data': (far) =>
    far.setup(
      {
        'client-certificate-data': read(far.identity['client-certificate'], 'base64'),
        'client-key-data': read(far.identity['client-key'], 'base64'),
      },
      {
        'certificate-authority': undefined,
        'certificate-authority-data': read(far.cluster.file('apiserver.crt'), 'base64'),
      },
    ),
  'relative paths, and a tokenFile': (far) => {
    const folder = temporaryFolder('kube');
    copyFileSync(far.cluster.file('apiserver.crt'), path.join(folder, 'ca.crt'));
    writeFileSync(path.join(folder, 'token'), `${far.cluster.token}\n`);
    return far.setup({ tokenFile: 'token', token: 'older' }, { 'certificate-authority': 'ca.crt' }, folder);
  },
  'an unrelated context without a cluster': (far) => {
    const config = far.config();
    config.contexts.unshift(
      { name: 'lost', context: { cluster: '', user: '' } },
      { name: 'bare', context: null },
    );
    return far.save(config);
  },
  'an empty file in KUBECONFIG, and a later one that loses': (far) =>
    joined(far.save(''), far.setup(), far.setup({ token: 'wrong' }, { 'tls-server-name': 'wrong' })),
  'UTF-16 with CRLF': (far) =>
    far.save(Buffer.from(`\uFEFF${stringify(far.config()).replaceAll('\n', '\r\n')}`, 'utf16le')),
  'JSON indented with tabs': (far) => far.save(JSON.stringify(far.config(), null, '\t')),
  'as-groups': (far) => far.setup({ ...far.identity, as: 'bob', 'as-groups': ['staff', 'on-call'] }),
  'an http:// server, whose plugin is never run': (far) =>
    far.setup(new FakePlugin({}, 'exit 1').user(), far.plain),
  'insecure-skip-tls-verify': (far) =>
    far.setup(undefined, { 'certificate-authority': undefined, 'insecure-skip-tls-verify': true }),
  'an HTTP proxy-url': (far) => far.setup(undefined, { 'proxy-url': far.proxy.httpUrl }),
  'a SOCKS5 proxy-url, and tls-server-name': (far) =>
    far.setup(undefined, { ...far.hidden, 'proxy-url': far.proxy.socksUrl }),
  HTTPS_PROXY: (far) => ({
    ...far.setup(undefined, far.hidden),
    HTTPS_PROXY: far.proxy.httpUrl,
    NO_PROXY: '10.0.0.0/8,.other.test',
  }),
  'a plugin with a relative path that needs KUBERNETES_EXEC_INFO': (far) => {
    const folder = temporaryFolder('kube');
    const script = 'echo "$KUBERNETES_EXEC_INFO" | grep -q "$WANTED" || exit 1';
    const user = new FakePlugin({ token: far.cluster.token }, script, folder).user({
      command: './login',
      provideClusterInfo: true,
      env: [{ name: 'WANTED', value: far.cluster.url }],
    });
    return far.setup(user, {}, folder);
  },
  'a plugin that gives a certificate': (far) => {
    const [clientCertificateData, clientKeyData] = Object.values(far.identity).map((file) => read(file));
    return far.setup(new FakePlugin({ clientCertificateData, clientKeyData }).user());
  },
};
