import { seeds } from '../../bed/scenarios';
import { progressFaults } from '../../bed/scenarios/progress-faults';
import { describeScenarios } from '../../bed/scenarios/suite';

describe('the faults from the first bug reports, and primaries that do not converge', () =>
  describeScenarios([...Object.values(seeds), ...progressFaults]));
