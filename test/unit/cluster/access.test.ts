import assert from 'node:assert/strict';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import * as path from 'node:path';
import { temporaryFolder } from '../../../dev/processes';
import { ClusterAccess, connectCluster, loadKubeConfig } from '../../../src/cluster';
import { ApiReader } from '../../../src/cluster/api-reader';
import { listWorkloads, NamespaceAccess } from '../../../src/cluster/pods';

describe('reading a fake API server that fails', () => {
  const [configMap, secret] = ['ConfigMap', 'Secret'].map((kind) => ({ group: '', version: 'v1', kind }));
  const metadata = { namespace: 'a', name: 'b', uid: 'u1', resourceVersion: '1' };
  const resources = [configMap, secret].map(({ kind }) => ({
    kind,
    name: `${kind.toLowerCase()}s`,
    namespaced: true,
  }));
  const kubeconfig = path.join(temporaryFolder(), 'config');
  let server, url, access, requests, intercept;

  const operator = (sources = [{}]) => ({
    read: async (route) =>
      route === 'state'
        ? {
            server: 'https://10.96.0.1',
            sources: sources.map((more) => ({
              id: 's',
              kind: 'informer',
              size: 1,
              type: configMap,
              ...more,
            })),
          }
        : { items: [{ key: 'a/b', uid: 'u1' }] },
  });
  const refuse = (response, code, headers = {}) =>
    response.writeHead(code, headers).end(JSON.stringify({ kind: 'Status', message: 'no way' }));
  async function keys(type = configMap, signal?) {
    const found = [];
    for await (const { items } of access.list(type, { signal })) found.push(...items.map(({ key }) => key));
    return found;
  }

  before(async () => {
    server = createServer((request, response) => {
      requests.push(request);
      if (intercept(request, response)) return;
      const { pathname, searchParams } = new URL(request.url, url);
      const page = {
        metadata: { continue: searchParams.has('continue') ? '' : 'more' },
        items: [{ metadata }],
      };
      response.end(
        JSON.stringify(
          pathname.endsWith('/v1') ? { resources } : pathname.endsWith('/b') ? { metadata } : page,
        ),
      );
    }).listen(0, '127.0.0.1');
    await once(server, 'listening');
    url = `http://127.0.0.1:${server.address().port}`;
    const config = {
      'current-context': 'fake',
      clusters: [{ name: 'c', cluster: { server: `${url}/k8s/c-1/` } }],
      users: [{ name: 'u', user: { token: 'hunter2' } }],
      contexts: [{ name: 'fake', context: { cluster: 'c', user: 'u' } }],
    };
    writeFileSync(kubeconfig, JSON.stringify(config));
  });
  beforeEach(async () => {
    [requests, intercept] = [[], () => false];
    access = new ClusterAccess(await loadKubeConfig({ kubeconfig }));
  });
  after(() => {
    server.close();
    server.closeAllConnections();
  });

  it("sends only GETs, under the server's path, and no token in the clear", async () => {
    assert.deepEqual(await keys(), ['a/b', 'a/b']);
    for (const { method, url, headers } of requests)
      assert.deepEqual(
        [method, url.startsWith('/k8s/c-1/api/v1'), headers.authorization],
        ['GET', true, undefined],
      );
  });

  for (const [code, message] of [
    [401, /The cluster refused the credentials of context "fake". Log in again.$/],
    [403, /The cluster refused a request of context "fake": no way.$/],
    [410, /The list expired/],
    [429, /is too busy/],
    [503, /answered HTTP 503: no way.$/],
  ]) {
    it(`gives a sentence, and no shorter list, for a ${code} on a later page`, async () => {
      intercept = ({ url }, response) =>
        url.includes('continue') && refuse(response, code, { 'retry-after': '0' });
      await assert.rejects(keys(), { code, message });
      assert.equal(access.outdated, code === 401);
    });
  }

  it('takes neither a login page nor another JSON for an empty list', async () => {
    for (const body of ['<html>', '{}', 'null']) {
      intercept = ({ url }, response) => url.includes('configmaps') && response.end(body);
      await assert.rejects(keys(), /is not that of a Kubernetes API server/);
    }
  });

  it('gives up on silence, before or within an answer', async () => {
    for (intercept of [() => true, (_, response) => response.write('{') || true]) {
      const api = new ApiReader(await loadKubeConfig({ kubeconfig }), 100);
      await assert.rejects(api.json('/api'), /failed \(no answer in 0.1 s\)/);
      await assert.rejects(keys(configMap, AbortSignal.timeout(100)), /did not answer in time/);
    }
  });

  it('links through one 429, a 503 with Retry-After, and a dropped connection', async () => {
    for (const fault of [
      (response) => refuse(response, 429),
      (response) => refuse(response, 503, { 'retry-after': '0' }),
      (response) => response.destroy(),
    ]) {
      requests = [];
      intercept = (_, response) => requests.length === 1 && fault(response);
      assert.equal((await connectCluster(operator(), { kubeconfig })).reason, undefined);
    }
  });

  it('does not come back before Retry-After', async () => {
    intercept = (_, response) => refuse(response, 429, { 'retry-after': '3600' });
    await assert.rejects(keys(), /is too busy/);
    assert.equal(requests.length, 1);
  });

  it('asks for whole objects after a 406, but never for Secrets', async () => {
    intercept = ({ headers }, response) => headers.accept.includes('as=') && refuse(response, 406);
    assert.equal((await connectCluster(operator([{ type: secret }, {}]), { kubeconfig })).reason, undefined);
    assert.deepEqual(await keys(), ['a/b', 'a/b']);
    await assert.rejects(keys(secret), { code: 406 });
    assert.ok(
      requests.every(({ url, headers }) => !url.includes('secrets') || headers.accept.includes('as=')),
    );
  });

  it('names a refusal as the reason why it could not link', async () => {
    intercept = ({ url }, response) => url.endsWith('/b') && refuse(response, 403);
    assert.match((await connectCluster(operator(), { kubeconfig })).reason, /refused a request.*no way/);
  });

  it("does not take the cluster of one source for the operator's", async () => {
    assert.match(
      (await connectCluster(operator([{ server: url }]), { kubeconfig })).reason,
      /may be another cluster/,
    );
  });

  it('leaves out a kind of workload only when listing it is forbidden', async () => {
    const namespace = await NamespaceAccess.open({ kubeconfig });
    intercept = ({ url }, response) => url.includes('deployments') && refuse(response, 403);
    assert.equal((await listWorkloads(namespace)).length, 2);
    intercept = ({ url }, response) => url.includes('deployments') && refuse(response, 500);
    await assert.rejects(listWorkloads(namespace), /answered HTTP 500/);
  });
});
