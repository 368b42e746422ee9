import { JOSDK_5 } from '../../../dev/java';
import { startSample } from '../../conformance/jvm';
import { recordedConformance } from '../../conformance/recorded';

describe('a recording of the Java probe', () => recordedConformance(() => startSample(JOSDK_5)));
