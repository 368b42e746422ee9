import assert from 'node:assert/strict';
import { createRegistry } from 'vscode-tmgrammar-test/dist/common';
import { manifest } from '../../../src/editor/logs/manifest';
import { packageFile } from '../../../src/package-files';

describe('operator log highlighting', () => {
  const [declared] = manifest.contributes.grammars;
  const registry = createRegistry([{ ...declared, path: packageFile(declared.path) }]);

  for (const [line, expected] of [
    [
      '2026-03-02 10:00:00,120 ERROR [i.j.o.Events] Exhausted retries',
      'time:2026-03-02 10:00:00,120|error:ERROR|symptom:Exhausted retries',
    ],
    [
      '[pod/shop-0/manager] W0302 10:00:00.000120 1 reflector.go:150] x',
      'pod:[pod/shop-0/manager]|warning:W|time:0302 10:00:00.000120|place:reflector.go:150',
    ],
    ['{"level":"info","code": 410}', 'property-name:"level"|info:info|property-name:"code"|status:410'],
    [
      "for ResourceID{name='shop', namespace='null'}, version: 12",
      'type:ResourceID|name:shop|null:null|resource-version:12',
    ],
    [
      'Caused by: java.io.IOException: PATCH failed',
      'cause:Caused by:|exception:java.io.IOException|verb:PATCH',
    ],
    ['\tat shop.Shop$1.reconcile(Shop.java:41)', 'function:shop.Shop$1.reconcile|place:Shop.java:41'],
    [
      '\tat java.base/java.lang.Thread.run(Thread.java:840)',
      'library:at java.base/java.lang.Thread.run(Thread.java:840)',
    ],
    ['Client version: 7.8.0 is an INFORMER without error at all, "unclosed', ''],
  ]) {
    it(`reads ${line.trim()}`, async () => {
      const grammar = await registry.loadGrammar(declared.scopeName);
      const { tokens, ruleStack } = grammar.tokenizeLine(line, null);
      const found = tokens.flatMap(({ scopes, startIndex, endIndex }) => {
        const scope = scopes.at(-1);
        return /^(text|meta)\./.test(scope)
          ? []
          : `${scope.split('.').at(-2)}:${line.slice(startIndex, endIndex)}`;
      });
      assert.equal(found.join('|'), expected);
      assert.deepEqual(grammar.tokenizeLine('next', ruleStack).tokens[0].scopes, [declared.scopeName]);
    });
  }
});
