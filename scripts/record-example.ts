// Writes media/example.cacheglass: the example operator on a control plane of its own. Run "npm run build" first.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import '../dev/hooks';
import { attach, record, urlTarget } from '../src/live';
import { packageFile } from '../src/package-files';
import { Diagnoser } from '../src/rules/engine/live';
import { Cluster } from '../dev/cluster';
import { eventually } from '../dev/eventually';
import {
  compileExample,
  copyExample,
  defineWebsites,
  fakeSilentSite,
  makeServerReady,
  startExample,
  website,
} from '../dev/example';
import { announcementOf } from '../dev/java';
import { temporaryFolder } from '../dev/processes';

/** The steps after the first must take long enough for its site to count as stuck. */
const STEP_MS = 5500;

async function main(): Promise<void> {
  const folder = copyExample(temporaryFolder('example'));
  const [cluster, classpath] = await Promise.all([Cluster.start(), compileExample(folder)]);
  const { api } = cluster;
  await defineWebsites(api);
  await api.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'prod' } });
  const operator = startExample(folder, classpath, cluster.kubeconfig);
  const { url, token } = await announcementOf(operator);
  const session = await attach(urlTarget(url, token));

  async function serve(name: string, spec: object): Promise<void> {
    await api.apply(website('prod', name, spec));
    await makeServerReady(api, 'prod', name);
  }
  await serve('blog', {});
  await serve('docs', { host: 'docs.example.com' });
  await eventually(async () => assert.ok((await api.get(website('prod', 'docs')))!.status.ready));

  const shop = { team: 'sales', host: 'shop.example.com' };
  const importFrom = await fakeSilentSite();
  const steps = [
    () => api.apply(website('prod', 'archive', { importFrom })),
    () => api.apply(website('prod', 'shop', shop)),
    () => makeServerReady(api, 'prod', 'shop'),
    () => api.apply(website('prod', 'news', { size: 'medium', host: 'news.example.com' })),
    () => serve('intranet', { team: 'it', login: true }),
    () => api.apply(website('prod', 'blog', { html: '<h1>Second edition</h1>' })),
    () => api.apply(website('prod', 'shop', { ...shop, replicas: 3 })),
  ];
  const [diagnoser, stop] = [new Diagnoser(session), new AbortController()];
  const recording = record(session, packageFile('media', 'example.cacheglass'), {
    forMs: Infinity,
    intervalMs: STEP_MS,
    bodies: true,
    stop: stop.signal,
    findings: () => diagnoser.diagnose(),
  });
  for (const step of steps) await sleep(STEP_MS).then<unknown>(step);
  await sleep(STEP_MS);
  stop.abort();
  console.log(`Recorded ${(await recording).frames} moments.`);
  session.close();
  await Promise.all([operator.stop(), cluster.stop()]);
}

void main();
