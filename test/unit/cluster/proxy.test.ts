import assert from 'node:assert/strict';
import fc from 'fast-check';
import { proxyFor } from '../../../src/cluster/proxy';

describe('choosing a proxy', () => {
  const chosen = (server, env, proxyUrl?) => proxyFor(new URL(server), proxyUrl, env)?.origin;
  const exempt = (host, NO_PROXY) => !chosen(`https://${host}`, { HTTPS_PROXY: 'proxy:3128', NO_PROXY });

  it("takes proxy-url, else the variable of the server's scheme, upper case first", () => {
    const env = { HTTPS_PROXY: 'a:1', https_proxy: 'b:1', http_proxy: 'http://c:1', NO_PROXY: 'own.test' };
    assert.equal(chosen('https://api.test', env), 'http://a:1');
    assert.equal(chosen('http://api.test', env), 'http://c:1');
    assert.equal(chosen('https://own.test', env, 'https://d:1'), 'https://d:1');
    assert.equal(chosen('https://api.test', { HTTP_PROXY: 'c:1' }), undefined);
    assert.throws(
      () => chosen('https://api.test', {}, 'ftp://ann:secret@d'),
      /^Error: The cluster's proxy-url is not an/,
    );
  });

  for (const [host, entries, expected] of [
    ['localhost:6443', '', true],
    ['127.0.0.2', '', true],
    ['[::1]', '', true],
    ['api.test', '', false],
    ['api.test', '*', true],
    ['eu.api.test', 'other, API.test', true],
    ['myapi.test', 'api.test', false],
    ['api.test', '.api.test', false],
    ['eu.api.test', '*.api.test', true],
    ['api.test', 'api.test:443', true],
    ['api.test:6443', 'api.test:443', false],
    ['10.1.2.3', '10.0.0.0/8', true],
    ['11.1.2.3', '10.0.0.0/8,2.3', false],
    ['[fd00::1]', 'fd00::/8', true],
    ['[fd00::1]:6443', '[fd00:0::1]:6443', true],
  ]) {
    it(`${expected ? 'exempts' : 'does not exempt'} ${host} under NO_PROXY="${entries}"`, () =>
      assert.equal(exempt(host, entries), expected));
  }

  it('lets no malformed entry spoil a later one', () => {
    const entry = fc.oneof(
      fc.string(),
      fc.tuple(fc.ipV4(), fc.nat(999)).map((parts) => parts.join('/')),
    );
    fc.assert(
      fc.property(entry, fc.ipV4(), (first, host) => exempt(host, `${first},${host}`)),
      { seed: 1 },
    );
  });
});
