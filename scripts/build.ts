// Writes dist/: the bundles, the files that they load, and the Java agent unless --no-agent is given.
import * as esbuild from 'esbuild';
import { chmodSync, copyFileSync, mkdirSync } from 'node:fs';
import * as path from 'node:path';
import { buildAgent } from './build-agent';
import { writeNotices } from './notices';

/** Large libraries that are imported on first use. Each is a bundle of its own, with only the exports named here. */
const lazyLibraries = [
  { module: 'vscode-languageclient/node', file: 'language-client.js', names: '*' },
  { module: '@kubernetes/client-node/dist/config.js', file: 'kubeconfig.js', names: '{ KubeConfig }' },
  {
    module: '@kubernetes/client-node',
    file: 'kubernetes.js',
    names: '{ AppsV1Api, CoreV1Api, PortForward }',
  },
];

const leaveOutLazyLibraries: esbuild.Plugin = {
  name: 'leave-out-lazy-libraries',
  setup(build) {
    build.onResolve({ filter: /^[^.]/ }, (imported) => {
      const library = lazyLibraries.find(({ module }) => module === imported.path);
      return library && { path: `./${library.file}`, external: true };
    });
  },
};

/** Each `import * as vscode` would copy the whole API as the extension activates, so they share one copy. */
const importEditorOnce: esbuild.Plugin = {
  name: 'import-editor-once',
  setup(build) {
    build.onResolve({ filter: /^vscode$/ }, ({ namespace }) =>
      namespace === 'editor' ? undefined : { path: 'vscode', namespace: 'editor' },
    );
    build.onLoad({ filter: /^/, namespace: 'editor' }, () => ({ contents: "export * from 'vscode';" }));
  },
};

/** The Kubernetes client does not declare that its modules only define things, so all 5 MB would be kept. */
const shakeKubernetesClient: esbuild.Plugin = {
  name: 'shake-kubernetes-client',
  setup(build) {
    build.onResolve({ filter: /^\..*\.js$/ }, (module) =>
      module.importer.includes(path.join('@kubernetes', 'client-node', 'dist'))
        ? { path: path.join(module.resolveDir, module.path), sideEffects: false }
        : undefined,
    );
  },
};

const shared = {
  bundle: true,
  outdir: 'dist',
  minifyWhitespace: true,
  minifySyntax: true,
  metafile: true,
  logLevel: 'warning',
} as const;

const forNode = {
  ...shared,
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  external: ['vscode'],
  supported: { 'dynamic-import': false },
} satisfies esbuild.BuildOptions;

const loadedFiles = ['web-tree-sitter', 'tree-sitter-java', 'tree-sitter-go'].map(
  (name) => `node_modules/${name}/${name}.wasm`,
);

async function main(): Promise<void> {
  mkdirSync('dist', { recursive: true });
  const bundles = await Promise.all([
    esbuild.build({
      ...forNode,
      entryPoints: { extension: 'src/extension.ts', server: 'src/server/main.ts', cli: 'src/cli/main.ts' },
      alias: {
        // Its ES module declares a require of its own, which hides the real one in a CommonJS bundle.
        'web-tree-sitter': './node_modules/web-tree-sitter/web-tree-sitter.cjs',
        // The same code as ES modules, so that the extension, which only writes YAML, gets no parser.
        yaml: './node_modules/yaml/browser/index.js',
      },
      plugins: [leaveOutLazyLibraries, importEditorOnce],
    }),
    ...lazyLibraries.map(({ module, file, names }) =>
      esbuild.build({
        ...forNode,
        stdin: { contents: `export ${names} from '${module}';`, resolveDir: '.' },
        outdir: undefined,
        outfile: path.join('dist', file),
        minifyIdentifiers: true,
        // node-fetch takes this package's URL, and its 260 KB of tables, only where Node has none.
        alias: { 'whatwg-url': 'node:url' },
        plugins: [shakeKubernetesClient],
      }),
    ),
    esbuild.build({ ...shared, entryPoints: { webview: 'src/webview/main.ts' }, target: 'es2022' }),
  ]);
  chmodSync('dist/cli.js', 0o755);
  for (const file of loadedFiles) copyFileSync(file, path.join('dist', path.basename(file)));
  writeNotices(
    'dist/THIRD-PARTY-NOTICES.txt',
    bundles.map(({ metafile }) => metafile),
    loadedFiles,
  );
  if (!process.argv.includes('--no-agent')) await buildAgent();
}

main().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
