import { accessFaults } from './access-faults';
import { lifecycleFaults } from './lifecycle-faults';
import { mappingFaults } from './mapping-faults';
import { resourceFaults } from './resource-faults';
import { seeds } from './seeds';
import { wiringFaults } from './wiring-faults';

export { seeds };

/** Every scenario but the seeds. They can share a JVM with any other of their JOSDK version. */
export const scenarios = [
  ...mappingFaults,
  ...wiringFaults,
  ...lifecycleFaults,
  ...accessFaults,
  ...resourceFaults,
];
