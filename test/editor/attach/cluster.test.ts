import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { eventually } from '../../../dev/eventually';
import { announcementOf } from '../../../dev/java';
import { registerPluginConsent } from '../../../src/editor/attach/plugin-consent';
import { DistantCluster, withSetup, workingSetups } from '../../bed/distant-cluster';
import { FakeKubelet } from '../../bed/fake-kubelet';
import { FakePlugin } from '../../bed/fake-plugin';
import { Lamps } from '../../bed/lamps';
import { extension } from '../support';

describe('A real API server at 127.0.0.2, from the extension host', () => {
  let host, far, lamps, kubelet, session;

  async function attach() {
    if (session) host.sessions.remove(session.id);
    await vscode.commands.executeCommand('cacheglass.attachToPod', {
      pod: 'lamps-0',
      namespace: lamps.namespace,
    });
    session = host.sessions.all.find(({ id }) => id.startsWith('pod/lamps-0'));
    assert.ok(session, 'It did not attach. The output channel says why.');
  }

  before(async () => {
    ({ host } = await extension());
    far = await DistantCluster.start();
    lamps = await Lamps.prepare(far.cluster);
    kubelet = await FakeKubelet.start(far.cluster);
    await kubelet.runProbed(lamps.namespace, 'lamps', await announcementOf(await lamps.start()));
    await lamps.light('desk');
    await withSetup(far.setup(), attach);
  });
  after(async () => {
    if (session) host.sessions.remove(session.id);
    kubelet?.stop();
    await lamps?.stop();
    await far?.stop();
  });

  for (const name of ['a SOCKS5 proxy-url, and tls-server-name', 'a client certificate']) {
    it(`attaches to a pod with ${name}`, async () => {
      await withSetup(workingSetups[name](far), attach);
      await lamps.expectCached(session, ['desk']);
    });
  }

  for (const [name, make] of Object.entries(workingSetups)) {
    it(`links the operator's cluster with ${name}`, () =>
      withSetup(make(far), async () => {
        const { cluster, reason } = await host.clusters.connect(session);
        assert.equal(reason, undefined);
        const [desk] = await cluster.items('/apis/attach.cacheglass.test/v1/lamps');
        assert.equal(desk.metadata.name, 'desk');
      }));
  }

  it('runs no plugin in the background unasked, but does for a command', async () => {
    const plugin = new FakePlugin({ token: far.cluster.token });
    await withSetup(far.setup(plugin.user()), async () => {
      host.clusters.forget();
      assert.match(
        (await host.clusters.known(session)).reason,
        /has not been allowed to run in the background/,
      );
      assert.equal(plugin.runs.length, 0);
      assert.ok((await host.clusters.connect(session)).cluster);
      assert.ok((await host.clusters.known(session)).cluster);
      assert.equal(plugin.runs.length, 1);
    });
    await vscode.commands.executeCommand('notifications.clearAll');
  });

  it('remembers an allowed plugin, and asks again when its command changes', async () => {
    const plugin = new FakePlugin({ token: far.cluster.token, expirationTimestamp: '2001-01-01T00:00:00Z' });
    const nextWindow = () => {
      const clusters = new host.clusters.constructor();
      registerPluginConsent({ clusters, context: host.context, command() {} });
      return clusters;
    };
    await withSetup(far.setup(plugin.user()), async () => {
      host.clusters.forget();
      await eventually(async () => {
        const { reason } = await host.clusters.known(session);
        if (reason) await vscode.commands.executeCommand('notification.acceptPrimaryAction');
        assert.equal(reason, undefined);
      });
      assert.equal((await nextWindow().known(session)).reason, undefined);
    });
    await withSetup(far.setup(plugin.user({ args: ['other'] })), async () =>
      assert.match((await nextWindow().known(session)).reason, /has not been allowed/),
    );
    await vscode.commands.executeCommand('cacheglass.forgetCredentialPlugins');
    await withSetup(far.setup(plugin.user()), async () =>
      assert.match((await nextWindow().known(session)).reason, /has not been allowed/),
    );
    await vscode.commands.executeCommand('notifications.clearAll');
  });

  it("ends a plugin that waits for a login with the notification's button", async () => {
    const plugin = new FakePlugin({}, 'echo "Enter the code ABCD" >&2; exec sleep 600');
    await withSetup(far.setup(plugin.user()), async () => {
      let reason;
      void host.clusters.connect(session).then((link) => ({ reason } = link));
      await eventually(async () => {
        await vscode.commands.executeCommand('notification.acceptPrimaryAction');
        assert.match(reason, /was cancelled/);
      });
      await eventually(() => assert.ok(!plugin.running));
    });
  });

  it('does not keep a failed link for good', async () => {
    const clusters = new host.clusters.constructor(0);
    const refused = await withSetup(far.setup({ token: 'expired' }), () => clusters.known(session));
    assert.match(refused.reason, /refused the credentials/);
    assert.ok((await withSetup(far.setup(), () => clusters.known(session))).cluster);
  });
});
