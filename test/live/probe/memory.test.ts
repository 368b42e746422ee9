import { JOSDK_5 } from '../../../dev/java';

import { liveHeap, smallHeap, startSample, startUnobserved } from '../../conformance/jvm';
import { describeMemoryBound } from '../../conformance/memory';

const HEAP_MIB = 96;

for (const { collector, late } of [
  { collector: 'Serial', late: true },
  { collector: 'G1', late: false },
]) {
  describe(`the Java probe's memory, with ${collector} and the agent loaded ${late ? 'late' : 'early'}`, () => {
    const jvmArgs = [...smallHeap(HEAP_MIB), '-XX:-UseSerialGC', `-XX:+Use${collector}GC`];
    describeMemoryBound({
      heapLimitBytes: HEAP_MIB << 20,
      start: () => startSample(JOSDK_5, { jvmArgs, late }),
      startTwin: () => startUnobserved(JOSDK_5, { jvmArgs }),
      liveHeap,
    });
  });
}
