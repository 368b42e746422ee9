import { randomBytes } from 'node:crypto';
import * as path from 'node:path';
import { go } from '../../dev/go';
import { cacheDir, fingerprint, publish } from '../../dev/tools';
import type { Subject } from '../conformance';
import { SCRUBBING_ENV } from '../conformance/scrubbing';
import { type Cluster, sharedCluster } from '../../dev/cluster';
import { announcementOf } from '../../dev/java';
import { Child } from '../../dev/processes';

/** With nothing in Go's build cache, controller-runtime takes minutes to compile. */
export const GO_BUILD_TIMEOUT = 30 * 60_000;

export const GO_CAPABILITIES = [
  'events',
  'reconciles',
  'lookups',
  'writes',
  'watches',
  'changes',
  'progress',
  'stacks',
  'writeDiffs',
  'requests',
  'memory',
  'safeReads',
];

export const goFixture = (name: string): string => path.join(__dirname, '..', 'fixtures', 'go', name);

/** Builds a program of test/fixtures/go, once for each content. `oldest` takes controller-runtime 0.21. */
export async function buildGo(name: string, { race = false, oldest = false } = {}): Promise<string> {
  const flags = [...(race ? ['-race'] : []), ...(oldest ? ['-modfile=oldest.mod'] : [])];
  const sources = [goFixture(name), path.join(__dirname, '..', '..', 'probes', 'go')];
  const program = process.platform === 'win32' ? `${name}.exe` : name;
  const folder = await publish(path.join(cacheDir, 'go', fingerprint(sources, ...flags)), (draft) =>
    go(goFixture(name), ['build', ...flags, '-ldflags=-s -w', '-o', path.join(draft, program), '.']),
  );
  return path.join(folder, program);
}

export interface GoSampleOptions {
  /** From `buildGo`; the ordinary build of the sample unless given. */
  program?: string;
  cluster?: Cluster;
  kubeconfig?: string;
  /** A new one unless given, as is the namespace. */
  group?: string;
  namespaces?: string[];
  args?: string[];
  env?: NodeJS.ProcessEnv;
}

export type GoSample = Subject & { group: string };

/** Starts the operator of test/fixtures/go/operator, without waiting for its probe. */
export async function launchGoSample(options: GoSampleOptions = {}): Promise<Omit<GoSample, 'announcement'>> {
  const [cluster, program] = await Promise.all([
    options.cluster ?? sharedCluster(),
    options.program ?? buildGo('operator'),
  ]);
  const { api } = cluster;
  const group = options.group ?? `go${randomBytes(3).toString('hex')}.cacheglass.test`;
  await api.defineKind(group, 'Widget');
  const namespaces = options.namespaces ?? [await api.namespace('go')];
  const operator = new Child(
    program,
    [`-group=${group}`, `-namespaces=${namespaces.join()}`, ...(options.args ?? [])],
    {
      env: {
        KUBECONFIG: options.kubeconfig ?? cluster.kubeconfig,
        CACHEGLASS_ENABLE: '1',
        ...SCRUBBING_ENV,
        ...options.env,
      },
    },
  );
  return { api, group, namespace: namespaces[0]!, operator };
}

export async function startGoSample(options: GoSampleOptions = {}): Promise<GoSample> {
  const sample = await launchGoSample(options);
  return { ...sample, announcement: await announcementOf(sample.operator) };
}
