import { seeds } from '../../bed/scenarios';
import { describeScenarios } from '../../bed/scenarios/suite';

describe('the faults from the first bug reports', () => describeScenarios(Object.values(seeds)));
