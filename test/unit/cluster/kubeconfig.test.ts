import assert from 'node:assert/strict';
import fc from 'fast-check';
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

function save(text: string | Buffer): string {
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

  it('reads the same token in any encoding with a byte order mark, and with any line ending', () => {
    const encodings = [
      (text) => Buffer.from(text),
      (text) => Buffer.from(`\uFEFF${text}`),
      (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
      (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
    ];
    const saved = [fc.constantFrom(...encodings), fc.constantFrom('\n', '\r\n', '\r')];
    return fc.assert(
      fc.asyncProperty(
        fc.string({ unit: 'grapheme', minLength: 1 }),
        ...saved,
        async (token, encode, ending) => {
          const text = config('a', 1).replace('hunter2', () => JSON.stringify(token));
          const kubeconfig = save(encode(text.replaceAll('\n', ending)));
          assert.equal((await loadKubeConfig({ kubeconfig })).user.token, token);
        },
      ),
      { seed: 1, numRuns: 50 },
    );
  });

  it('names a member of the wrong type, and a name that is given twice', async () => {
    const load = (text) => loadKubeConfig({ kubeconfig: save(text) });
    await assert.rejects(
      load(config('a', 1).replace('hunter2', '[x]')),
      /users\[0\].user.token: expected string/,
    );
    await assert.rejects(load(`${config('a', 1)}  - { name: a }\n`), /two contexts are called "a"/);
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
