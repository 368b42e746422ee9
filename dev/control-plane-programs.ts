import * as path from 'node:path';
import { cacheDir, findProgram, installFromCondaForge, run } from './tools';

const INSTALL_ADVICE = `etcd and kube-apiserver were not found. Do one of these, then try again:
  - set KUBEBUILDER_ASSETS to a folder that holds both, or put both on PATH;
  - install micromamba, mamba or conda, and they will be fetched from conda-forge;
  - run "go install sigs.k8s.io/controller-runtime/tools/setup-envtest@latest" and put it on PATH.`;

async function* candidates(): AsyncGenerator<string[] | undefined> {
  if (process.env.KUBEBUILDER_ASSETS) yield [process.env.KUBEBUILDER_ASSETS];
  yield undefined;
  const failures: string[] = [];
  const note = (error: Error) => void failures.push(error.message);
  const packages = ['kubernetes-server=1.34', 'kubernetes-client=1.34', 'etcd'];
  const prefix = await installFromCondaForge('control-plane', packages).catch(note);
  if (prefix) yield [path.join(prefix, 'bin')];
  const envtest = findProgram('setup-envtest');
  const args = ['use', '1.34.x', '-p', 'path', '--bin-dir', path.join(cacheDir, 'envtest')];
  const assets = envtest && (await run(envtest, args).catch(note));
  if (assets) yield [assets.trim()];
  throw new Error([...failures, INSTALL_ADVICE].join('\n'));
}

export interface ControlPlanePrograms {
  etcd: string;
  apiserver: string;
  /** Finds a program that came with them, such as kubectl or etcdctl. */
  sibling(name: string): string | undefined;
}

export async function controlPlanePrograms(): Promise<ControlPlanePrograms> {
  for await (const folders of candidates()) {
    const sibling = (name: string) => findProgram(name, folders);
    const [etcd, apiserver] = [sibling('etcd'), sibling('kube-apiserver')];
    if (etcd && apiserver) return { etcd, apiserver, sibling };
  }
  throw new Error(INSTALL_ADVICE);
}
