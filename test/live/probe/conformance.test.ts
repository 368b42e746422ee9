import { JOSDK_5 } from '../../../dev/java';
import { describeJavaProbe } from '../../conformance/josdk';

describeJavaProbe(JOSDK_5);
