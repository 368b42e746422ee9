import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import * as https from 'node:https';
import { type AddressInfo, connect } from 'node:net';
import { WebSocketServer } from 'ws';
import type { Endpoint } from '../../src/live';
import type { Manifest } from '../../dev/api';
import type { Cluster } from '../../dev/cluster';

/**
 * A fake: it stands in for a kubelet, a container runtime and the deployment controller. Port-forwards come to it
 * through the real API server, and it carries them to loopback ports that a test has given it.
 */
export class FakeKubelet {
  readonly node = `fake-${randomBytes(3).toString('hex')}`;
  /** While true, no port of any pod answers. */
  refusing = false;
  private readonly ports = new Map<string, number>();
  private readonly server: https.Server;
  private readonly tunnels: WebSocketServer;

  private constructor(private readonly cluster: Cluster) {
    const [cert, key] = ['apiserver.crt', 'apiserver.key'].map((name) => readFileSync(cluster.file(name)));
    this.server = https.createServer({ cert, key }).listen(0, '127.0.0.1');
    this.tunnels = new WebSocketServer({ server: this.server, handleProtocols: () => 'v4.channel.k8s.io' });
    this.tunnels.on('connection', (tunnel, request) => {
      const url = new URL(request.url!, 'https://kubelet');
      const [, , namespace, pod] = url.pathname.split('/');
      const port = Number(url.searchParams.get('port'));
      const send = (channel: number, bytes: Buffer) =>
        tunnel.send(Buffer.concat([Buffer.of(channel), bytes]));
      const refuse = () => {
        send(1, Buffer.from(`error forwarding port ${port} to pod ${pod}: connection refused`));
        tunnel.close();
      };
      tunnel.on('error', () => tunnel.terminate());
      for (const channel of [0, 1]) send(channel, Buffer.of(port & 255, port >> 8));
      const local = this.ports.get(`${namespace}/${pod}:${port}`);
      if (!local || this.refusing) return refuse();
      const socket = connect(local, '127.0.0.1');
      socket.on('data', (bytes) => send(0, bytes)).on('error', refuse);
      socket.on('close', () => tunnel.close());
      tunnel.on('message', (frame: Buffer) => socket.write(frame.subarray(1)));
      tunnel.on('close', () => socket.destroy());
    });
  }

  static async start(cluster: Cluster): Promise<FakeKubelet> {
    const kubelet = new FakeKubelet(cluster);
    await once(kubelet.server, 'listening');
    const node = await cluster.api.apply({
      apiVersion: 'v1',
      kind: 'Node',
      metadata: { name: kubelet.node },
    });
    const status = {
      addresses: [{ type: 'InternalIP', address: '127.0.0.1' }],
      daemonEndpoints: { kubeletEndpoint: { Port: (kubelet.server.address() as AddressInfo).port } },
    };
    await cluster.api.patch(node, { status }, 'status');
    return kubelet;
  }

  get openForwards(): number {
    return this.tunnels.clients.size;
  }

  /** Makes a running pod from the deployment's template. `ports` leads from the pod's ports to loopback ones. */
  async runPod(deployment: Manifest, name: string, ports: Record<number, number> = {}): Promise<Manifest> {
    const { namespace } = deployment.metadata;
    const { metadata, spec } = deployment.spec.template;
    const hash = `g${deployment.metadata.generation}`;
    const owner = { apiVersion: 'apps/v1', kind: 'ReplicaSet', name: `${deployment.metadata.name}-${hash}` };
    for (const [port, local] of Object.entries(ports)) this.ports.set(`${namespace}/${name}:${port}`, local);
    const pod = await this.cluster.api.apply({
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: {
        name,
        namespace,
        labels: { ...metadata.labels, 'pod-template-hash': hash },
        ownerReferences: [{ ...owner, uid: deployment.metadata.uid, controller: true }],
      },
      spec: { ...spec, nodeName: this.node },
    });
    return this.cluster.api.patch(pod, { status: { phase: 'Running' } }, 'status');
  }

  /** Makes a deployment and its pod `NAME-0` for a probe that runs here, with the token in a Secret. */
  async runProbed(namespace: string, name: string, { url, token }: Endpoint): Promise<Manifest> {
    const { api } = this.cluster;
    const [metadata, labels] = [{ namespace, name }, { app: name }];
    await api.apply({ apiVersion: 'v1', kind: 'Secret', metadata, stringData: { token } });
    const env = [
      { name: 'CACHEGLASS_PORT', value: '7437' },
      { name: 'CACHEGLASS_TOKEN', valueFrom: { secretKeyRef: { name, key: 'token' } } },
    ];
    const template = { metadata: { labels }, spec: { containers: [{ name: 'manager', image: name, env }] } };
    const spec = { selector: { matchLabels: labels }, template };
    const deployment = await api.apply({ apiVersion: 'apps/v1', kind: 'Deployment', metadata, spec });
    return this.runPod(deployment, `${name}-0`, { 7437: Number(new URL(url).port) });
  }

  async removePod({ metadata: { namespace, name } }: Manifest): Promise<void> {
    await this.cluster.api.request(
      'DELETE',
      `/api/v1/namespaces/${namespace}/pods/${name}?gracePeriodSeconds=0`,
    );
  }

  dropForwards(): void {
    for (const tunnel of this.tunnels.clients) tunnel.terminate();
  }

  stop(): void {
    this.dropForwards();
    this.server.close();
  }
}
