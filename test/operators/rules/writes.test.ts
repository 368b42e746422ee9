import { describeScenarios } from '../../bed/scenarios/suite';
import { writeFaults } from '../../bed/scenarios/write-faults';

describe('operators whose writes go wrong, and their corrected twins', () => describeScenarios(writeFaults));
