import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { loadKubeConfig } from '../../../src/cluster';
import { temporaryFolder } from '../../../dev/processes';

const config = (name: string, port: number) => `apiVersion: v1
kind: Config
current-context: ${name}
clusters:
  - { name: shared, cluster: { server: "https://127.0.0.1:${port}" } }
users:
  - { name: ${name}, user: { token: hunter2 } }
contexts:
  - { name: ${name}, context: { cluster: shared, user: ${name} } }
`;

function save(text: string): string {
  const file = path.join(temporaryFolder(), 'kube config');
  writeFileSync(file, text);
  return file;
}

describe('loading a kubeconfig', () => {
  const original = process.env.KUBECONFIG;
  afterEach(() => void (process.env.KUBECONFIG = original));

  it('merges KUBECONFIG as kubectl does: the first definition wins', async () => {
    process.env.KUBECONFIG = [save(config('a', 1)), original, save(config('b', 2))].join(path.delimiter);
    assert.equal((await loadKubeConfig()).name, 'a');
    assert.equal((await loadKubeConfig({ context: 'b' })).server, 'https://127.0.0.1:1');
  });

  it('reads one saved on Windows', async () => {
    const kubeconfig = save(`\uFEFF${config('a', 1).replaceAll('\n', '\r\n')}`);
    assert.equal((await loadKubeConfig({ kubeconfig })).user.token, 'hunter2');
  });

  it('names what is missing instead of guessing a server', async () => {
    await assert.rejects(loadKubeConfig(), /There is no kubeconfig at .*no-kubeconfig/);
    await assert.rejects(
      loadKubeConfig({ kubeconfig: save(config('a', 1)), context: 'z' }),
      /has no context "z"/,
    );
  });

  it('does not quote credentials from a broken file', async () => {
    const kubeconfig = save(config('a', 1).replace('hunter2 }', 'hunter2 ]'));
    await assert.rejects(
      loadKubeConfig({ kubeconfig }),
      ({ message }: Error) => /is not a kubeconfig/.test(message) && !message.includes('hunter2'),
    );
  });
});
