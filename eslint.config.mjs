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
  launch: ['protocol', 'model', 'live'],
  app: ['protocol', 'model', 'live', 'launch', 'cluster', 'source', 'logs', 'rules', 'explain', 'check'],
  webview: ['protocol', 'model'],
  mcp: ['protocol', 'model', 'app'],
  cli: ['protocol', 'model', 'app', 'mcp'],
  editor: ['protocol', 'model', 'app', 'live', 'launch', 'cluster', 'rules', 'check', 'server', 'webview'],
};

/** Libraries that one folder keeps to itself. */
const confined = {
  vscode: 'editor',
  'web-tree-sitter': 'source',
  'vscode-languageserver': 'server',
};

/** Of the layers that the editor may import, the parts that do what the command line does too. */
const behindApp = 'rules/.+|check/(analysis|paths|policy|config)|live/recording/record';

const importDirection = Object.entries(layers).map(([layer, allowed]) => {
  const forbidden = Object.keys(layers).filter((other) => other !== layer && !allowed.includes(other));
  const message = `${layer} may import: ${allowed.join(', ') || 'nothing'}.`;
  // The model takes the type of a rule's id from the registry.
  const paths = forbidden.map((other) =>
    layer === 'model' && other === 'rules' ? 'rules/.+' : `${other}(/.*)?`,
  );
  const patterns = [
    { regex: `^(\\.\\./)+(${paths.join('|')})$`, message },
    ...(layer === 'editor'
      ? [{ regex: `^(\\.\\./)+(${behindApp})$`, message: 'The editor goes through app for this.' }]
      : []),
    ...Object.entries(confined)
      .filter(([, owner]) => owner !== layer)
      .map(([name, owner]) => ({ regex: `^${name}(/|$)`, message: `Only ${owner} may import ${name}.` })),
  ];
  const typesOnly =
    layer === 'model' ? [{ regex: '^(\\.\\./)+rules$', message, allowTypeImports: true }] : [];
  // The rule for imports does not see `import()`.
  const lazyImports = patterns.map(({ regex, message }) => ({
    selector: `ImportExpression > Literal[value=/${regex.replaceAll('/', '\\u002F')}/]`,
    message,
  }));
  return {
    files: [`src/${layer}/**`],
    rules: {
      'no-restricted-imports': ['error', { patterns: [...patterns, ...typesOnly] }],
      'no-restricted-syntax': ['error', ...lazyImports],
    },
  };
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
