// Reading, filtering and comparing 5,000 and 50,000 cached objects, beside kubectl and a bare list.
import assert from 'node:assert/strict';
import { run } from '../../dev/tools';
import { compareSource, connectCluster } from '../../src/cluster';
import { attach, localTarget } from '../../src/live';
import { Diagnoser } from '../../src/rules/engine/live';
import { cacheglass } from '../bed/cli';
import { startLibrary } from '../bed/library';
import { BigLibrary, MEASURED_JVM, settledHeap } from './big-library';
import { benchmark, judge, median, spread, timeInTurn } from './measure';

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

  judge('kubectl get -A over get --limit 100', large.kubectlAll / large.get, { atLeast: 50 });
  judge('get on 50,000 over get on 5,000', large.get / small.get, { atMost: 2 });
  judge('kubectl get -l over filtering by selector', large.kubectlSelector / large.bySelector, {
    atLeast: 20,
  });
  judge('kubectl get -l over filtering by name', large.kubectlSelector / large.byName, { atLeast: 20 });
  judge('comparing over a bare metadata list', large.compare / large.bareList, { atMost: 1.5 });
  judge("the probe's heap at 50,000, in MB", large.probeHeap, { atMost: 32 });
  for (const name of ['bySelector', 'byName', 'primaries', 'diagnose', 'compare', 'probeHeap'] as const) {
    judge(`growth of ${name} for ten times the job`, large[name] / small[name], { atMost: 10 });
  }
});
