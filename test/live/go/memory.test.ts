import { type Child, freePort } from '../../../dev/processes';
import { buildGo, GO_BUILD_TIMEOUT, launchGoSample } from '../../bed/go';
import { announcementOf } from '../../../dev/java';
import { GROUP } from '../../conformance';
import { describeMemoryBound } from '../../conformance/memory';

const HEAP_LIMIT = 96 << 20;

describe('a Go operator with a small heap and large objects', () => {
  const profilers = new Map<Child, string>();
  before(function () {
    this.timeout(GO_BUILD_TIMEOUT);
    return buildGo('operator');
  });

  async function launch(CACHEGLASS_ENABLE: string) {
    const address = `127.0.0.1:${await freePort()}`;
    const env = { CACHEGLASS_ENABLE, GOMEMLIMIT: String(HEAP_LIMIT) };
    const sample = await launchGoSample({ group: GROUP, args: [`-pprof=${address}`], env });
    profilers.set(sample.operator, `http://${address}/debug/pprof/heap?gc=1&debug=1`);
    return sample;
  }

  describeMemoryBound({
    heapLimitBytes: HEAP_LIMIT,
    async start() {
      const sample = await launch('1');
      return { ...sample, announcement: await announcementOf(sample.operator) };
    },
    startTwin: () => launch(''),
    async liveHeap(operator) {
      const collect = async () => (await fetch(profilers.get(operator)!)).text();
      // What a sync.Pool holds survives one collection.
      await collect();
      return Number(/^# HeapAlloc = (\d+)$/m.exec(await collect())![1]);
    },
  });
});
