import assert from 'node:assert/strict';
import { JOSDK_5 } from '../../../dev/java';
import type { Scenario } from './scenario';

/** An operator with no fault. Start it as `fixed`. */
export const healthy: Scenario = {
  name: 'Healthy',
  josdk: JOSDK_5,
  prepare: (scene) => scene.api.apply(scene.object('Secret')),
  symptom: () => assert.fail('It has no fault.'),
};

/** Another, which polls, is slow for a primary whose name ends in 0, and has a Deployment for an autoscaler. */
export const healthyPoller: Scenario = { ...healthy, name: 'HealthyPoller', prepare: undefined };
