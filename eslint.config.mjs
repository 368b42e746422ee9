import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';

/** What each folder under `src` may import, besides itself. */
const layers = {
  protocol: [],
  model: ['protocol'],
  live: ['protocol', 'model'],
  cluster: ['protocol', 'model', 'live'],
  source: ['protocol', 'model'],
  logs: ['protocol', 'model'],
  rules: ['protocol', 'model', 'live', 'cluster', 'logs'],
  explain: ['protocol', 'model', 'live', 'cluster', 'rules'],
  check: ['protocol', 'model', 'source', 'rules'],
  server: ['protocol', 'model', 'source', 'rules', 'check'],
  webview: ['protocol', 'model'],
  cli: ['protocol', 'model', 'live', 'cluster', 'logs', 'rules', 'explain', 'check'],
  editor: ['protocol', 'model', 'live', 'cluster', 'logs', 'rules', 'explain', 'check', 'server', 'webview'],
};

/** Libraries that one folder keeps to itself. */
const confined = {
  vscode: 'editor',
  'web-tree-sitter': 'source',
  '@kubernetes/client-node': 'cluster',
  'vscode-languageserver': 'server',
};

const importDirection = Object.entries(layers).map(([layer, allowed]) => {
  const forbidden = Object.keys(layers).filter((other) => other !== layer && !allowed.includes(other));
  const patterns = [
    {
      regex: `^(\\.\\./)+(${forbidden.join('|')})/`,
      message: `${layer} may import: ${allowed.join(', ') || 'nothing'}.`,
    },
    // The model takes the type of a rule's id from the registry.
    ...(forbidden.includes('rules')
      ? [
          {
            regex: '^(\\.\\./)+rules$',
            allowTypeImports: layer === 'model',
            message: `${layer} may not import rules.`,
          },
        ]
      : []),
    ...Object.entries(confined)
      .filter(([, owner]) => owner !== layer)
      .map(([name, owner]) => ({ regex: `^${name}(/|$)`, message: `Only ${owner} may import ${name}.` })),
  ];
  return { files: [`src/${layer}/**`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
});

export default defineConfig(
  { ignores: ['dist', '.build', '.vscode-test', '**/target', 'test/fixtures'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['src/**/*.ts'],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { '@typescript-eslint/explicit-module-boundary-types': 'error' },
  },
  importDirection,
);
