import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { createRegistry } from 'vscode-tmgrammar-test/dist/common';
import { manifest } from '../../../src/editor/language/manifest';
import { packageFile } from '../../../src/package-files';
import { temporaryFolder } from '../../../dev/processes';

/** A stand-in for the editor's Java and Go grammars, with the scopes that the injections depend on. */
function hostGrammar(scopeName) {
  const file = path.join(temporaryFolder('grammar'), 'host.json');
  const patterns = [
    { name: 'comment.line', match: '//.*' },
    { name: 'string.quoted.triple', begin: '"""', end: '"""' },
    { name: 'string.quoted.double', begin: '"', end: '"', patterns: [{ match: '\\\\.' }] },
  ];
  writeFileSync(file, JSON.stringify({ scopeName, patterns }));
  return { scopeName, path: file };
}

const roles = { entity: 'key', keyword: 'op', support: 'value', constant: 'special' };

describe('selector highlighting', () => {
  const registry = createRegistry([
    ...['source.java', 'source.go'].map(hostGrammar),
    ...manifest.contributes.grammars.map((grammar) => ({ ...grammar, path: packageFile(grammar.path) })),
  ]);

  for (const [language, line, expected] of [
    [
      'java',
      '@Informer(labelSelector = "a.io/b=web,!old", name = "x=y")',
      'key:a.io/b op:= value:web op:! key:old',
    ],
    [
      'java',
      '.withLabelSelector("env notin (a, b),n>1").build();',
      'key:env op:notin value:a value:b key:n op:> value:1',
    ],
    ['java', 'String SELECTOR = "in in (in)";', 'key:in op:in value:in'],
    ['java', 'String LABEL_SELECTOR = "app in (" + NAME + ")";', 'key:app op:in'],
    ['java', '.withLabelSelector("app=%s,\\"".formatted(x));', 'key:app op:= special:%s special:\\"'],
    ['java', 'labelSelector = "app in (half', 'key:app op:in value:half'],
    ['java', 'String CSS_SELECTOR = "a > b"; // labelSelector = "a=b"', ''],
    ['java', 'labelSelector = """\n  a=b,\\\n  !c""";', 'key:a op:= value:b special:\\ op:! key:c'],
    ['java', 'text = """\n  labelSelector = "a=b"\n  """;', ''],
    ['go', 'LabelSelector:   "a=b",', 'key:a op:= value:b'],
    ['go', 'selector, err := labels.Parse("tier!=db")', 'key:tier op:!= value:db'],
    [
      'go',
      'metav1.ListOptions{FieldSelector: `status.phase=Running`}',
      'key:status.phase op:= value:Running',
    ],
    ['go', 'url.Parse("a=b")', ''],
  ]) {
    it(`reads ${line.replaceAll('\n', '⏎')}`, async () => {
      const grammar = await registry.loadGrammar(`source.${language}`);
      let ruleStack = null;
      const found = line.split('\n').flatMap((text) => {
        const result = grammar.tokenizeLine(text, ruleStack);
        ruleStack = result.ruleStack;
        return result.tokens.flatMap(({ scopes, startIndex, endIndex }) => {
          const role = roles[scopes.at(-1).split('.')[0]];
          return role ? `${role}:${text.slice(startIndex, endIndex)}` : [];
        });
      });
      assert.equal(found.join(' '), expected);
      assert.deepEqual(grammar.tokenizeLine('next', ruleStack).tokens[0].scopes, [`source.${language}`]);
    });
  }
});
