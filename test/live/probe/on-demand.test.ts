import { buildGo, GO_BUILD_TIMEOUT, startGoSample } from '../../bed/go';
import { JOSDK_5 } from '../../../dev/java';
import { GROUP } from '../../conformance';
import { startSample } from '../../conformance/jvm';
import { describeHistoryOnDemand } from '../../conformance/on-demand';

const env = { CACHEGLASS_HISTORY: 'attached' };

describe('the Java probe with history=attached', () => {
  describeHistoryOnDemand(() => startSample(JOSDK_5, { env }));
});

describe('the Go probe with history=attached', () => {
  before(function () {
    this.timeout(GO_BUILD_TIMEOUT);
    return buildGo('operator');
  });
  describeHistoryOnDemand(() => startGoSample({ group: GROUP, env }));
});
