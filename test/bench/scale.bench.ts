// Reading, filtering and comparing 5,000 and 50,000 cached objects, beside kubectl and a bare list.
import assert from 'node:assert/strict';
import { run } from '../../dev/tools';
import { compareSource, connectCluster } from '../../src/cluster';
import { attach, localTarget } from '../../src/live';
import { Diagnoser } from '../../src/rules/engine/live';
import { cacheglass } from '../bed/cli';
import { startLibrary } from '../bed/library';
import { BigLibrary, MEASURED_JVM, settledHeap } from './big-library';
import { guard } from './figures';
import { benchmark, median, spread, timeInTurn } from './measure';

async function measure(library: BigLibrary) {
  const { cluster, operator, source, size } = library;
  const kubectl = (...args: string[]) =>
    run(cluster.programs.sibling('kubectl') ?? 'kubectl', [
      '--kubeconfig',
      cluster.kubeconfig,
      '--cache-dir',
      cluster.file('kubectl'),
      'get',
      'configmaps',
      '-A',
      ...args,
    ]);
  const session = await attach(localTarget(library.announcement));
  const { cluster: access, reason } = await connectCluster(session, { kubeconfig: cluster.kubeconfig });
  assert.ok(access, reason);
  const books = session.state.sources.find(({ id }) => id === source)!;
  const diagnoser = new Diagnoser(session);

  const quick = await timeInTurn(9, {
    get: async () =>
      assert.match(
        (await cacheglass(['get', operator.pid, 'ConfigMap', '--limit', 100])).stderr,
        new RegExp(`100 of ${size}`),
      ),
    bySelector: async () =>
      assert.equal(
        (await session.read('objects', { source, labelSelector: 'colour=gold' })).total,
        size / 1000,
      ),
    byName: async () => assert.ok((await session.read('objects', { source, contains: 'ook-499' })).total > 0),
    kubectlSelector: () => kubectl('-l', 'colour=gold'),
    primaries: () => session.read('primaries', { controller: 'library' }),
    diagnose: async () => assert.deepEqual(await diagnoser.diagnose(), []),
  });
  const slow = await timeInTurn(3, {
    kubectlAll: () => kubectl(),
    bareList: async () => {
      let listed = 0;
      for await (const { items } of access.list(books.type, { labelSelector: books.labelSelector }))
        listed += items.length;
      assert.equal(listed, size);
    },
    compare: async () =>
      assert.deepEqual((await compareSource(session, access, books, { leftOut: false })).differences, []),
    compareWithLeftOut: () => compareSource(session, access, books),
  });
  session.close();

  const plain = await startLibrary(cluster, [], { agent: false, jvmArgs: MEASURED_JVM });
  const heap = { probed: await settledHeap(operator), plain: await settledHeap(plain) };
  await plain.stop();

  const times = { ...quick, ...slow };
  console.log(`${size} objects, ${size / 50} primaries`);
  for (const [name, samples] of Object.entries(times)) console.log(`  ${name}: ${spread(samples, 'ms')}`);
  console.log(
    `  live heap: ${heap.probed.toFixed(1)} MB with the probe, ${heap.plain.toFixed(1)} MB without`,
  );
  const medians = Object.fromEntries(Object.entries(times).map(([name, samples]) => [name, median(samples)]));
  return { ...(medians as Record<keyof typeof times, number>), probeHeap: heap.probed - heap.plain };
}

benchmark(async () => {
  const library = await BigLibrary.start(5000);
  const small = await measure(library);
  await library.growTo(50_000);
  const large = await measure(library);

  guard('`kubectl get -A` over `cacheglass get --limit 100`', large.kubectlAll / large.get);
  guard('`kubectl get -l` over filtering by that selector', large.kubectlSelector / large.bySelector);
  guard('`kubectl get -l` over filtering by part of a name', large.kubectlSelector / large.byName);
  guard('Comparing with the cluster over a bare metadata list', large.compare / large.bareList);
  guard("The probe's live heap, MB", large.probeHeap);
  const growth = (name: keyof typeof large) => large[name] / small[name];
  guard('Growth of `cacheglass get`', growth('get'));
  guard('Growth of filtering by selector', growth('bySelector'));
  guard('Growth of filtering by name', growth('byName'));
  guard('Growth of a page of primaries', growth('primaries'));
  guard('Growth of one look by the live rules', growth('diagnose'));
  guard('Growth of comparing', growth('compare'));
  guard("Growth of the probe's heap", growth('probeHeap'));
});
