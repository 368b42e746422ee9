import { JOSDK_4, JOSDK_5 } from '../../bed/java';
import { conformance } from '../../conformance';
import { startSample } from '../../conformance/jvm';

for (const josdk of [JOSDK_5, JOSDK_4]) {
  describe(`the Java probe on JOSDK ${josdk}`, () => {
    conformance(() => startSample(josdk));
  });
}
