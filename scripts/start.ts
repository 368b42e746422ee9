// The demo: a control plane on loopback, the example operator, and an editor attached to it.
// The first import hides the user's own cluster and operators from everything that this starts.
import '../dev/hooks';
import { watch } from 'node:fs';
import { messageOf } from '../src/model/errors';
import { Cluster } from '../dev/cluster';
import {
  compileExample,
  copyExample,
  defineWebsites,
  reconcilerOf,
  sourcesOf,
  startExample,
} from '../dev/example';
import { announcementOf } from '../dev/java';
import { type Child, temporaryFolder } from '../dev/processes';
import { openEditor } from './start-editor';
import { createSites, keepChanging } from './start-traffic';

async function step<T>(doing: string, work: () => Promise<T>): Promise<T> {
  console.log(`${doing}…`);
  const startedAt = Date.now();
  const result = await work();
  console.log(`${doing}: done in ${Math.round((Date.now() - startedAt) / 1000)} s`);
  return result;
}

/** Rebuilds and restarts the operator when its source is saved. After a compile error, the old one keeps running. */
function restartOnSave(folder: string, kubeconfig: string, first: Child): void {
  let operator = first;
  let queue = Promise.resolve();
  let timer: NodeJS.Timeout | undefined;
  const restart = async (): Promise<void> => {
    const classpath = await compileExample(folder);
    await operator.stop('SIGTERM');
    operator = startExample(folder, classpath, kubeconfig);
    await announcementOf(operator);
  };
  watch(sourcesOf(folder), { recursive: true }, () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      queue = queue
        .then(() => step('Rebuilding the operator', restart))
        .catch((error) => console.error(messageOf(error)));
    }, 500);
  });
}

async function main(): Promise<void> {
  const folder = copyExample(temporaryFolder('demo'));
  const [cluster, classpath] = await Promise.all([
    step('Starting etcd and kube-apiserver', () => Cluster.start()),
    step('Building the example operator', () => compileExample(folder)),
  ]);
  await defineWebsites(cluster.api);
  await createSites(cluster.api);
  const operator = startExample(folder, classpath, cluster.kubeconfig);
  await step('Starting the operator', () => announcementOf(operator));
  void keepChanging(cluster.api);
  restartOnSave(folder, cluster.kubeconfig, operator);
  const editor = await step('Starting the editor', () =>
    openEditor(folder, reconcilerOf(folder), cluster.kubeconfig),
  );
  console.log(`
${editor.instructions}

Three sites are in trouble: "intranet" fails with a 409, a node of "news" throws, and "archive" hangs.
Click one in the Cacheglass sidebar, then Go to Code. Fix it and save.

For another terminal:
  export KUBECONFIG=${cluster.kubeconfig} CACHEGLASS_DISCOVERY_DIR=${process.env.CACHEGLASS_DISCOVERY_DIR}

Ctrl-C stops everything and removes this copy of the example.`);
  await editor.process.exited;
}

main().then(
  () => process.exit(0),
  (error: unknown) => {
    console.error(messageOf(error));
    process.exit(1);
  },
);
