import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { temporaryFolder } from '../../../dev/processes';
import { run } from '../../../dev/tools';
import { ClusterAccess, loadKubeConfig } from '../../../src/cluster';
import { podTarget } from '../../../src/cluster/pods';
import { DistantCluster, withSetup, workingSetups } from '../../bed/distant-cluster';
import { FakeKubelet } from '../../bed/fake-kubelet';
import { FakePlugin } from '../../bed/fake-plugin';

describe('kubeconfigs, beside kubectl, on a real API server at 127.0.0.2', () => {
  const PATH = '/api/v1/namespaces/default/pods/echo-0';
  const KUBECACHEDIR = temporaryFolder('kubectl');
  let far, kubelet, echo;

  const viaKubectl = async (setup) =>
    JSON.parse(await run(far.kubectl, ['get', '--raw', PATH], { env: { ...setup, KUBECACHEDIR } }));
  const viaUs = (setup) => withSetup(setup, async () => new ClusterAccess(await loadKubeConfig()).get(PATH));

  async function throughForward(setup, body) {
    return withSetup(setup, async () => {
      const endpoint = await podTarget({ name: 'echo-0' }).resolve();
      try {
        return await (await fetch(endpoint.url, { method: 'POST', body })).text();
      } finally {
        endpoint.close();
      }
    });
  }

  before(async () => {
    far = await DistantCluster.start();
    kubelet = await FakeKubelet.start(far.cluster);
    echo = createServer((request, response) => request.pipe(response)).listen(0, '127.0.0.1');
    await once(echo, 'listening');
    await kubelet.runProbed('default', 'echo', {
      url: `http://127.0.0.1:${echo.address().port}`,
      token: 't',
    });
  });
  after(async () => {
    echo?.close();
    kubelet?.stop();
    await far?.stop();
  });

  for (const [name, make] of Object.entries(workingSetups)) {
    it(`reads what kubectl reads, and forwards a port, with ${name}`, async () => {
      const setup = make(far);
      const proxied = /proxy/i.test(name);
      const expected = await viaKubectl(setup);
      far.proxy.asked.length = 0;
      assert.deepEqual(await viaUs(setup), expected);
      assert.equal(far.proxy.asked.length > 0, proxied);
      assert.equal(await throughForward(setup, 'hello'), 'hello');
    });
  }

  const refused = {
    'a wrong token': [() => far.setup({ token: 'wrong' }), /logged in/, /refused the credentials/],
    'an impersonated user without a role': [
      () => far.setup({ ...far.identity, as: 'zoë', 'as-uid': '7', 'as-user-extra': { 'a.io/b': ['c'] } }),
      /User "zoë" cannot get/,
      /User "zoë" cannot get/,
    ],
    'an unknown authority': [
      () => far.setup(undefined, { 'certificate-authority': undefined }),
      /certificate/,
      /failed \(self.signed certificate/,
    ],
    'a wrong tls-server-name': [
      () => far.setup(undefined, { 'tls-server-name': 'other.test' }),
      /not other.test/,
      /does not match certificate's altnames/,
    ],
    'an authority and insecure-skip-tls-verify': [
      () => far.setup(undefined, { 'insecure-skip-tls-verify': true }),
      /insecure flag is not allowed/,
      /both a certificate authority and insecure-skip-tls-verify/,
    ],
    'a proxy that refuses': [
      () => far.setup(undefined, { 'proxy-url': far.proxy.httpUrl.replace('ann', 'bob') }),
      /Forbidden/,
      /through the proxy 127.0.0.1:\d+ failed \(the proxy answered 403\)/,
    ],
    'a missing tokenFile': [
      () => far.setup({ tokenFile: 'gone' }),
      /no such file/,
      /gone, .* cannot be read/,
    ],
  };
  for (const [name, [make, theirs, ours]] of Object.entries(refused)) {
    it(`fails as kubectl does with ${name}`, async () => {
      const setup = make();
      await assert.rejects(viaKubectl(setup), theirs);
      await assert.rejects(viaUs(setup), ours);
    });
  }

  it('tells a plugin what kubectl tells it', async () => {
    const plugin = new FakePlugin({ token: far.cluster.token });
    const extensions = [{ name: 'client.authentication.k8s.io/exec', extension: { audience: 'a', size: 1 } }];
    const user = plugin.user({ provideClusterInfo: true, interactiveMode: 'Never' });
    const setup = far.setup(user, { extensions, 'tls-server-name': 'kubernetes' });
    await viaKubectl(setup);
    await viaUs(setup);
    const [theirs, ours] = plugin.runs;
    assert.deepEqual(ours.info, theirs.info);
  });

  it("keeps a plugin's token, which names no expiry, until the server refuses it", async () => {
    const { api } = far.cluster;
    const rules = [{ apiGroups: [''], resources: ['pods'], verbs: ['get'] }];
    const plugin = new FakePlugin({ token: 'wrong' });
    const access = new ClusterAccess(
      await loadKubeConfig({ kubeconfig: far.setup(plugin.user()).KUBECONFIG }),
    );
    for (let round = 0; round < 3; round++) await assert.rejects(access.get(PATH), /refused the credentials/);
    assert.equal(plugin.runs.length, 1);
    plugin.behave({ token: await api.account('reader', rules) });
    access.allowLoginRetry();
    await Promise.all(Array.from({ length: 10 }, () => access.get('/api')));
    await access.get('/apis');
    assert.equal(plugin.runs.length, 2);
  });

  it('lists any path, page by page', async () => {
    const access = new ClusterAccess(await loadKubeConfig({ kubeconfig: far.setup().KUBECONFIG }));
    const roles = await access.items('/apis/rbac.authorization.k8s.io/v1/clusterroles', {
      query: { limit: '7' },
    });
    const expected = await far.cluster.api.list('rbac.authorization.k8s.io/v1', 'ClusterRole');
    assert.ok(expected.length > 14);
    assert.deepEqual(roles, expected);
  });

  it("knows a kind's short names", async () => {
    const access = new ClusterAccess(await loadKubeConfig({ kubeconfig: far.cluster.kubeconfig }));
    assert.deepEqual(await access.shortNamesOf({ group: '', version: 'v1', kind: 'Service' }), ['svc']);
  });

  it('carries megabytes through a forward unchanged', async () => {
    const body = randomBytes(2 << 20).toString('hex');
    assert.ok((await throughForward(far.setup(), body)) === body);
  });
});
