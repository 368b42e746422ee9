import { GROUP, type Subject } from '../conformance';
import { startSample } from '../conformance/jvm';
import type { Cluster } from '../../dev/cluster';
import { startGoSample } from './go';
import { JOSDK_5 } from '../../dev/java';

export interface SampleOptions {
  cluster?: Cluster;
  namespace?: string;
  env?: NodeJS.ProcessEnv;
}

/** The conformance suite's operator in each language, for tests that must hold on both probes. */
export const samples: Record<'Java' | 'Go', (options?: SampleOptions) => Promise<Subject>> = {
  Java: (options) => startSample(JOSDK_5, options),
  Go: ({ namespace, ...options } = {}) =>
    startGoSample({ ...options, group: GROUP, namespaces: namespace ? [namespace] : undefined }),
};
