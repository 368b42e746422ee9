import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import * as path from 'node:path';
import { sharedCluster } from '../../dev/cluster';
import { eventually } from '../../dev/eventually';
import {
  compileExample,
  copyExample,
  defineWebsites,
  deleteWebsite,
  startExample,
  website,
} from '../../dev/example';
import { announcementOf } from '../../dev/java';
import { temporaryFolder } from '../../dev/processes';
import { mcpClient } from '../bed/mcp';

describe("the SDK's own MCP client", () => {
  it("gets from ps to the demo's faulty line", async () => {
    const folder = copyExample(temporaryFolder('mcp'));
    const [{ api, kubeconfig }, classpath] = await Promise.all([sharedCluster(), compileExample(folder)]);
    await defineWebsites(api);
    const namespace = await api.namespace('mcp');
    await api.apply(website(namespace, 'blog', { login: true }));
    const operator = startExample(folder, classpath, kubeconfig);
    const { client, call } = await mcpClient(folder, '--kubeconfig', kubeconfig);
    try {
      await announcementOf(operator);
      const { operators } = (await call('ps')).structuredContent;
      const target = `${operators.find(({ name }) => name === 'website-operator').pid}`;
      let edition = 0;
      const { file, line } = await eventually(async () => {
        // The 409 comes in the runs after the one that made the Secret.
        await api.apply(website(namespace, 'blog', { login: true, html: `${edition++}` }));
        const { findings } = (await call('diagnose', { target })).structuredContent;
        const conflict = findings.find(({ rule }) => rule === 'create-conflict');
        const cause = findings.find(({ rule }) => rule === conflict?.causedBy);
        assert.ok(cause, JSON.stringify(findings));
        return cause;
      }, 60_000);
      const text = readFileSync(path.resolve(folder, file), 'utf8').split('\n')[line - 1];
      assert.match(text, /Mappers\.fromOwnerReferences\(Website\.class, true\)/);
    } finally {
      await client.close();
      await operator.stop();
      await deleteWebsite(api, namespace, 'blog');
    }
  });
});
