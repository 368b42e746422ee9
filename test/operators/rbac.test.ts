import assert from 'node:assert/strict';
import * as path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseAllDocuments } from 'yaml';
import type { Api, Manifest } from '../../dev/api';
import { sharedCluster } from '../../dev/cluster';
import { eventually } from '../../dev/eventually';
import { announcementOf } from '../../dev/java';
import { type Child, temporaryFolder } from '../../dev/processes';
import { leastRules, permissionsOf } from '../../src/model/rbac';
import { cacheglass, cacheglassJson } from '../bed/cli';
import { buildGo, GO_BUILD_TIMEOUT, launchGoSample } from '../bed/go';
import { Stage } from '../bed/scenarios';
import { healthy } from '../bed/scenarios/healthy';
import { Doctor } from './go/support';

const RBAC = 'rbac.authorization.k8s.io';

interface Subject {
  /** Without a name. */
  primary: Manifest;
  start(): Promise<Child>;
}

interface Setting {
  /** Of the roles that it needs. */
  kinds: string[];
  /** Grants that it has at first, beyond those on its own kind. */
  rules: { apiGroups: string[]; resources: string[]; verbs: string[] }[];
  subject(token: string): Promise<Subject>;
}

const settings: Record<string, Setting> = {
  Java: {
    // For a bounded store, JOSDK gets each object from the client's own namespace too.
    kinds: ['Role', 'Role'],
    rules: [
      { apiGroups: [''], resources: ['configmaps', 'secrets', 'pods'], verbs: ['*'] },
      { apiGroups: [RBAC], resources: ['roles'], verbs: ['*'] },
    ],
    async subject(token) {
      const stage = await Stage.start([healthy], 'fixed', { token });
      await stage.operator.stop();
      // The stage's own account would fit the operator's requests too.
      await stage.cluster.api.account(stage.account, []);
      return { primary: stage.scenes[0].primary, start: async () => (stage.startOperator(), stage.operator) };
    },
  },
  Go: {
    kinds: ['ClusterRole'],
    rules: [{ apiGroups: [''], resources: ['configmaps', 'pods'], verbs: ['*'] }],
    async subject(token) {
      const cluster = await sharedCluster();
      const [group, namespace] = ['least.cacheglass.test', await cluster.api.namespace('least')];
      const options = {
        group,
        program: await buildGo('operator/access'),
        namespaces: [namespace],
        kubeconfig: cluster.writeKubeconfig({ token }),
        args: ['-scenario=everywhere'],
        // An informer that streams its first list needs `list` only where the server cannot stream.
        env: { KUBE_FEATURE_WatchListClient: 'false' },
      };
      return {
        primary: { apiVersion: `${group}/v1`, kind: 'Widget', metadata: { name: '', namespace } },
        start: async () => (await launchGoSample(options)).operator,
      };
    },
  },
};

for (const [language, setting] of Object.entries(settings)) {
  describe(`the role that rbac prints for a ${language} operator`, () => {
    const account = `least-${language.toLowerCase()}`;
    let [api, kubeconfig] = [undefined as unknown as Api, ''];
    let subject: Subject;
    let operator: Child;
    let roles: Manifest[];
    let round = 0;

    /** A primary is created, changed and deleted. `patience` rejects when a step is given up on. */
    async function play(patience: Promise<never> = new Promise(() => undefined)): Promise<void> {
      const primary = {
        ...subject.primary,
        metadata: { ...subject.primary.metadata, name: `round-${++round}` },
      };
      let isOver = false;
      const until = (holds: (now?: Manifest) => boolean) =>
        Promise.race([
          patience,
          eventually(async () => assert.ok(isOver || holds(await api.get(primary))), 120_000),
        ]);
      try {
        for (const revision of [1, 2]) {
          await api.apply({ ...primary, spec: { ...primary.spec, revision } });
          await until((now) => now?.status?.observedGeneration === revision);
        }
        await api.delete(primary);
        await until((now) => !now);
      } finally {
        isOver = true;
        if (await api.get(primary)) await api.patch(primary, { metadata: { finalizers: null } });
        await api.delete(primary);
      }
    }

    async function restartWith(granted: Manifest[]): Promise<void> {
      await operator.stop('SIGKILL');
      for (const role of granted) await api.apply(role);
      operator = await subject.start();
    }

    before(async function () {
      this.timeout(GO_BUILD_TIMEOUT);
      ({ api, kubeconfig } = await sharedCluster());
      subject = await setting.subject(await api.account(account, []));
      const own = { apiGroups: [subject.primary.apiVersion.split('/')[0]], resources: ['*'], verbs: ['*'] };
      await api.account(account, [own, ...setting.rules]);
      operator = await subject.start();
      await play();
    });
    after(() => operator.stop('SIGKILL'));

    it('comes with what is granted and not used, and is the same from a recording', async () => {
      const { json } = await cacheglassJson(['rbac', operator.pid, '--kubeconfig', kubeconfig]);
      assert.equal(json.complete, true);
      assert.equal(json.unused?.user, `system:serviceaccount:default:${account}`, json.notes.join('\n'));
      const unused = permissionsOf(json.unused.roles[0].rules).map(
        ({ verb, resource }) => `${verb} ${resource}`,
      );
      assert.ok(unused.includes('* pods') && unused.includes('delete configmaps'), unused.join());
      assert.ok(!unused.includes('create configmaps'));

      const file = path.join(temporaryFolder('rbac'), 'operator.cacheglass');
      await cacheglass(['record', operator.pid, '-o', file, '--kubeconfig', kubeconfig]);
      const recorded = (await cacheglassJson(['rbac', file])).json;
      assert.deepEqual([recorded.roles, recorded.unused], [json.roles, undefined]);
    });

    it('is enough', async () => {
      const { stdout, stderr } = await cacheglass(['rbac', operator.pid, '--kubeconfig', kubeconfig]);
      console.log(`${stdout}${stderr}`.replace(/^/gm, '      '));
      roles = parseAllDocuments(stdout).map((document) => document.toJS());
      assert.deepEqual(
        roles.map(({ kind }) => kind),
        setting.kinds,
      );

      await api.account(account, []);
      for (const role of roles)
        await api.apply({
          apiVersion: role.apiVersion,
          kind: `${role.kind}Binding`,
          metadata: role.metadata,
          roleRef: { apiGroup: RBAC, kind: role.kind, name: role.metadata.name },
          subjects: [{ kind: 'ServiceAccount', name: account, namespace: 'default' }],
        });
      await restartWith(roles);
      await play();
      assert.doesNotMatch(operator.output, /forbidden/i);
    });

    it('has no verb to spare', async function () {
      this.timeout(1_200_000);
      const all = roles.flatMap(({ rules, metadata }) => permissionsOf(rules, metadata.namespace));
      for (const taken of all) {
        const what = `${taken.verb} ${taken.resource}`;
        const left = (namespace?: string) =>
          all.filter((each) => each !== taken && each.namespace === namespace);
        await restartWith(
          roles.map((role) => ({ ...role, rules: leastRules(left(role.metadata.namespace)) })),
        );
        const doctor = new Doctor(await announcementOf(operator), kubeconfig);
        const named = eventually(async () => {
          const messages = (await doctor.findings()).map(({ message }) => message);
          assert.ok(
            messages.some((text) => text.includes(`may not ${what} `)),
            `${what}: ${messages.join('\n')}`,
          );
          assert.match(operator.output, /forbidden/i);
        }, 90_000);
        const stalled = named.then(() => sleep(3000)).then(() => Promise.reject(new Error('stalled')));
        const outcome = await play(stalled).then(
          () => 'passed',
          (error: Error) => error.message,
        );
        await named.finally(() => doctor.close());
        // Without a watch, an informer keeps listing, so the operator may limp on.
        if (taken.verb !== 'watch') assert.equal(outcome, 'stalled', what);
        console.log(`      without ${what}: ${outcome}`);
      }
    });
  });
}
