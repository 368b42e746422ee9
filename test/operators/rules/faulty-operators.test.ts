import { scenarios } from '../../bed/scenarios';
import { describeScenarios } from '../../bed/scenarios/suite';

describe('faulty operators', () => describeScenarios(scenarios));
