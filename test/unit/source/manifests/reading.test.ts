import assert from 'node:assert/strict';
import * as path from 'node:path';
import fc from 'fast-check';
import { stringify } from 'yaml';
import { Library } from '../../../../src/source/manifests/library';
import { readMarkers } from '../../../../src/source/manifests/markers';
import { readDeclarations } from '../../../../src/source/manifests/roles';
import { parseTemplate, render, verbatim } from '../../../../src/source/manifests/template';
import { SourceText } from '../../../../src/source/source-text';
import { Workspace } from '../../../../src/source/workspace';
import type { Grant } from '../../../../src/model/wiring';
import { textAt, type Tree, writeTree } from '../../../bed/projects';

const HEAD = 'apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRole\nmetadata:\n  name: op\nrules:\n';
const BLOCK = `${HEAD}- apiGroups:\n  - ""\n  resources:\n  - secrets\n  verbs:\n  - get\n  - list\n`;

const plain = ({ apiGroups, resources, verbs }: Grant) => ({ apiGroups, resources, verbs });

function read(tree: Tree, file = Object.keys(tree)[0]!) {
  const root = writeTree(tree);
  const workspace = new Workspace([root]);
  const roles = new Library(workspace).declarationsIn(path.join(root, file))?.roles ?? [];
  return { roles, grants: roles.flatMap(({ grants }) => grants), skipped: [...workspace.skipped.values()] };
}

describe('reading roles', () => {
  const forms: Record<string, string | Buffer> = {
    'block lists': BLOCK,
    'the one-line rule that a finding recommends': `${HEAD}  - { apiGroups: [""], resources: ["secrets"], verbs: ["get", "list"] }\n`,
    'a byte order mark': `\uFEFF${BLOCK}`,
    CRLF: BLOCK.replaceAll('\n', '\r\n'),
    'lone carriage returns': BLOCK.replaceAll('\n', '\r'),
    'a mistyped kind': BLOCK.replace('ClusterRole', 'clusterrole'),
    'a no-break space': BLOCK.replace(': rbac', ':\u00a0rbac'),
    'UTF-16': Buffer.from(`\uFEFF${BLOCK}`, 'utf16le'),
    'several documents': `# A comment\n---\nkind: ServiceAccount\n...\n--- # the role\n${BLOCK}---\n`,
    anchors: `x: &read [get, list]\n${HEAD}- { apiGroups: [''], resources: [secrets], verbs: *read }`,
    'a merge key': `x: &core { apiGroups: [''], verbs: [get, list] }\n${HEAD}- <<: *core\n  resources: [secrets]`,
    'a List': `kind: List\nitems:\n- ${BLOCK.replaceAll('\n', '\n  ')}`,
    JSON: '{"kind": "ClusterRole", "rules": [{"apiGroups": [""], "resources": ["secrets"], "verbs": ["get", "list"]}]}',
    'branches of a template': `{{- if .Values.rbac }}\n${BLOCK.replace('  - list\n', '  {{- if .Values.list }}\n  - list\n  {{- end }}\n')}{{- end }}`,
  };
  for (const [title, text] of Object.entries(forms))
    it(`takes ${title}`, () => {
      const { roles, grants } = read({ 'role.yaml': text });
      assert.deepEqual(grants.map(plain), [
        { apiGroups: [''], resources: ['secrets'], verbs: ['get', 'list'] },
      ]);
      const { start, end } = grants[0]!.spellings![0]!.range;
      const lines = text
        .toString('utf16le')
        .replace('\uFEFF', '')
        .split(/\r\n?|\n/);
      assert.match(lines[start.line]!.slice(start.character, end.character), /^"?secrets"?$/);
      assert.equal(roles[0]!.broken, undefined);
    });

  it('takes what a template fills in to allow anything', () => {
    const text = `${HEAD}- apiGroups: [{{ .Values.group | quote }}]\n  resources: ["{{ .Values.kind }}/status"]\n  verbs: {{ toJson .Values.verbs }}\n`;
    assert.deepEqual(read({ 'role.yaml': text }).grants.map(plain), [
      { apiGroups: ['*'], resources: ['*/status'], verbs: ['*'] },
    ]);
  });

  it('follows a named template to the file that defines it', () => {
    const { grants } = read({
      'templates/role.yaml': `${HEAD}  {{- include "rules" . | nindent 2 }}\n`,
      'templates/_rules.tpl':
        '{{- define "rules" }}\n- apiGroups: [""]\n  resources: [pods]\n  verbs: [get]\n{{- end }}\n',
      'Chart.yaml': 'name: op',
    });
    const spelling = grants[0]!.spellings![0]!;
    assert.deepEqual([path.basename(spelling.file), textAt(spelling)], ['_rules.tpl', 'pods']);
  });

  it('skips a template that includes itself without end, and says so', () => {
    const twice = '{{ include "a" . }}\n{{ include "a" . }}\n';
    const { roles, skipped } = read({ 'role.yaml': `{{ define "a" }}\n${twice}{{ end }}\n${HEAD}${twice}` });
    assert.deepEqual([roles, skipped], [[], ['It nests or includes too much for its roles to be read.']]);
  });

  it('takes no rules from lists that nest too deeply', () => {
    const { roles, skipped } = read({ 'role.yaml': `${HEAD}- verbs: ${'['.repeat(20_000)}` });
    assert.ok(skipped.length > 0 || roles[0]!.broken);
  });

  const word = fc.stringMatching(/^[a-z*][a-z./]{0,8}$/);
  const words = fc.array(fc.oneof(word, fc.constantFrom('on', 'no', 'null')), { minLength: 1, maxLength: 3 });
  const rule = fc.record({ apiGroups: words, resources: words, verbs: words }, { noNullPrototype: true });

  it('reads back any rules, in any style', () => {
    const style = fc.record({
      collectionStyle: fc.constantFrom('block' as const, 'flow' as const),
      defaultStringType: fc.constantFrom('PLAIN' as const, 'QUOTE_SINGLE' as const, 'QUOTE_DOUBLE' as const),
      indentSeq: fc.boolean(),
    });
    const property = fc.property(fc.array(rule, { minLength: 1, maxLength: 4 }), style, (rules, options) => {
      const source = new SourceText('/role.yaml', stringify({ kind: 'Role', rules }, options));
      assert.deepEqual(readDeclarations(source.path, verbatim(source)).roles[0]!.grants.map(plain), rules);
    });
    fc.assert(property, { seed: 17, numRuns: 60 });
  });

  it('survives any half-typed template', () => {
    const scrap = fc.constantFrom(
      '{{',
      '}}',
      '{{ end }}',
      '{{ define "a" }}',
      '{{ include "a" . }}',
      '[',
      '*a',
      '\n',
      '\n---\n',
      '"',
    );
    const property = fc.property(
      fc.array(fc.tuple(fc.nat(BLOCK.length), scrap), { maxLength: 4 }),
      (edits) => {
        const text = edits.reduce((all, [at, added]) => all.slice(0, at) + added + all.slice(at), BLOCK);
        const { body, definitions } = parseTemplate(new SourceText('/role.yaml', text));
        const rendering = render(body, definitions);
        const roles = rendering ? readDeclarations('/role.yaml', rendering).roles : [];
        for (const { location } of roles.flatMap(({ grants }) => grants))
          assert.ok(location!.range.end.line < text.split('\n').length);
      },
    );
    fc.assert(property, { seed: 17, numRuns: 150 });
  });
});

describe('reading markers', () => {
  for (const options of [
    'groups="",resources=pods;pods/log,verbs=get;list',
    'groups=core,resources={pods,pods/log},verbs={"get","list"}',
    'verbs=get;list, groups=, resources="pods";"pods/log"',
  ])
    it(`takes ${options}`, () =>
      assert.deepEqual(
        readMarkers(new SourceText('/a.go', `//+kubebuilder:rbac:${options}\r\n`)).map(plain),
        [{ apiGroups: [''], resources: ['pods', 'pods/log'], verbs: ['get', 'list'] }],
      ));
});
