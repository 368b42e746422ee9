// Keeps the example's objects changing, as users and a kubelet would.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Api } from '../dev/api';
import { deleteWebsite, fakeSilentSite, makeServerReady, website } from '../dev/example';

const STEP_MS = 4000;
const shop = (replicas: number) =>
  website('prod', 'shop', { team: 'sales', host: 'shop.example.com', replicas });
const blog = (edition: number) => website('prod', 'blog', { html: `<h1>Edition ${edition}</h1>` });
const intranet = (edition: number) =>
  website('prod', 'intranet', { team: 'it', login: true, html: `<h1>Notice ${edition}</h1>` });

export async function createSites(api: Api): Promise<void> {
  for (const name of ['prod', 'staging'])
    await api.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } });
  const archive = website('prod', 'archive', { importFrom: await fakeSilentSite() });
  const news = website('prod', 'news', { size: 'medium', host: 'news.example.com' });
  for (const site of [shop(2), blog(1), intranet(1), archive, news]) await api.apply(site);
}

export async function keepChanging(api: Api): Promise<never> {
  const makeReady = () =>
    Promise.all(['blog', 'intranet', 'shop'].map((name) => makeServerReady(api, 'prod', name)));
  for (let round = 2; ; round++) {
    const preview = `preview-${round}`;
    const steps = [
      makeReady,
      () => api.apply(website('staging', preview, { team: 'sales' })),
      () => api.apply(blog(round)),
      () => makeServerReady(api, 'staging', preview),
      () => api.apply(shop(2 + (round % 3))),
      () => api.apply(intranet(round)),
      makeReady,
      () => deleteWebsite(api, 'staging', preview),
    ];
    for (const step of steps) {
      // A step fails while the operator is down for a rebuild, or the user has deleted its object.
      await step().catch(() => undefined);
      await sleep(STEP_MS);
    }
  }
}
