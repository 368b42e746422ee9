// Writes dist/: the bundles, the files that they load, and the Java agent unless --no-agent is given.
import * as esbuild from 'esbuild';
import { chmodSync, copyFileSync, existsSync, mkdirSync } from 'node:fs';
import * as path from 'node:path';
import { buildAgent } from './build-agent';
import { writeNotices } from './notices';

const present = (entries: Record<string, string>) =>
  Object.fromEntries(Object.entries(entries).filter(([, file]) => existsSync(file)));

/** The Kubernetes client is large, so it is a bundle of its own that loads on first use. */
const separateKubernetesClient: esbuild.Plugin = {
  name: 'separate-kubernetes-client',
  setup(build) {
    build.onResolve({ filter: /^@kubernetes\/client-node$/ }, ({ kind }) =>
      kind === 'entry-point' ? undefined : { path: './kubernetes.js', external: true },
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

const loadedFiles = ['web-tree-sitter', 'tree-sitter-java', 'tree-sitter-go'].map(
  (name) => `node_modules/${name}/${name}.wasm`,
);

async function main(): Promise<void> {
  mkdirSync('dist', { recursive: true });
  const bundles = await Promise.all([
    esbuild.build({
      ...shared,
      entryPoints: {
        ...present({ extension: 'src/extension.ts', server: 'src/server/main.ts', cli: 'src/cli/main.ts' }),
        ...(process.argv.includes('--quick') && existsSync('dist/kubernetes.js')
          ? {}
          : { kubernetes: '@kubernetes/client-node' }),
      },
      platform: 'node',
      target: 'node20',
      mainFields: ['module', 'main'],
      external: ['vscode'],
      supported: { 'dynamic-import': false },
      // Its ES module declares a require of its own, which hides the real one in a CommonJS bundle.
      alias: { 'web-tree-sitter': './node_modules/web-tree-sitter/web-tree-sitter.cjs' },
      plugins: [separateKubernetesClient],
    }),
    esbuild.build({ ...shared, entryPoints: present({ webview: 'src/webview/main.ts' }), target: 'es2022' }),
  ]);
  if (existsSync('dist/cli.js')) chmodSync('dist/cli.js', 0o755);
  for (const file of loadedFiles) copyFileSync(file, path.join('dist', path.basename(file)));
  writeNotices(
    'dist/THIRD-PARTY-NOTICES.txt',
    bundles.map(({ metafile }) => metafile),
    loadedFiles,
  );
  if (!process.argv.includes('--no-agent') && existsSync('probes/jvm/pom.xml')) await buildAgent();
}

main().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
