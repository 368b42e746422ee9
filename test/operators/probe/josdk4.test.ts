import { JOSDK_4 } from '../../../dev/java';
import { describeJavaProbe } from '../../conformance/josdk';

describeJavaProbe(JOSDK_4);
