// The example operator, for `npm start` and for the tests of the editor.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { cpSync, readFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import * as path from 'node:path';
import { parse } from 'yaml';
import { ProbeClient } from '../src/live';
import { agentJar, packageFile } from '../src/package-files';
import type { Api, Manifest } from './api';
import { eventually } from './eventually';
import { announcementOf, classArgs, compileOperator, JOSDK_5, javaProgram } from './java';
import { Child } from './processes';

const original = packageFile('examples', 'website-operator');
const API_VERSION = 'web.example.com/v1';

/** Copies the example into a folder, where it may be edited, and gives the copy. */
export function copyExample(parent: string): string {
  const folder = path.join(parent, path.basename(original));
  cpSync(original, folder, { recursive: true, filter: (file) => path.basename(file) !== 'target' });
  return folder;
}

export const sourcesOf = (folder: string): string => path.join(folder, 'src', 'main', 'java');

export const reconcilerOf = (folder: string): string =>
  path.join(sourcesOf(folder), 'com', 'example', 'websites', 'WebsiteReconciler.java');

export function compileExample(folder: string): Promise<string[]> {
  return compileOperator([sourcesOf(folder)], JOSDK_5);
}

/** It runs in its own folder, by which the editor knows it for the workspace's. */
export function startExample(folder: string, classpath: string[], kubeconfig: string): Child {
  const options = [
    '-XX:TieredStopAtLevel=1',
    '-XX:+UseSerialGC',
    `-javaagent:${agentJar}=name=website-operator`,
  ];
  return new Child(
    javaProgram('java'),
    [...options, ...classArgs(classpath, 'com.example.websites.WebsiteOperator')],
    {
      cwd: folder,
      env: { KUBECONFIG: kubeconfig },
    },
  );
}

export async function defineWebsites(api: Api): Promise<void> {
  await api.apply(parse(readFileSync(path.join(original, 'k8s', 'crd.yaml'), 'utf8')));
  await eventually(() => api.list(API_VERSION, 'Website'));
}

export function website(namespace: string, name: string, spec: object = {}): Manifest {
  const { team = 'web' } = spec as { team?: string };
  return {
    apiVersion: API_VERSION,
    kind: 'Website',
    metadata: { namespace, name, labels: { team } },
    spec: { team, html: `<h1>${name}</h1>`, ...spec },
  };
}

/** The address of a server on loopback that never answers. A site that is imported from it is stuck. */
export async function fakeSilentSite(): Promise<string> {
  const server = createServer((socket) => socket.unref().on('error', () => socket.destroy()));
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
}

/** Stands in for the kubelet, which this control plane lacks. */
export async function makeServerReady(api: Api, namespace: string, name: string): Promise<void> {
  const deployment = { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { namespace, name } };
  const replicas = await eventually(async () => (await api.get(deployment))!.spec.replicas);
  await api.patch(deployment, { status: { replicas, readyReplicas: replicas } }, 'status');
}

/** Waits until the operator has heard that a site is gone, and its last run has ended. */
async function forgets(operator: Child, key: string): Promise<void> {
  const probe = new ProbeClient(await announcementOf(operator));
  await eventually(async () => {
    const { items } = await probe.read('primaries', { controller: 'website-reconciler', key });
    assert.ok(items.every(({ cached, phase }) => !cached && phase === 'idle'));
  }).finally(() => probe.close());
}

/**
 * Deletes a site and, since this control plane has no garbage collector, what the operator made for it.
 * Give the operator if it is running: a run that is under way would make those objects again.
 */
export async function deleteWebsite(
  api: Api,
  namespace: string,
  name: string,
  operator?: Child,
): Promise<void> {
  await api.delete(website(namespace, name));
  if (operator) await forgets(operator, `${namespace}/${name}`);
  const kinds = {
    ConfigMap: 'v1',
    Service: 'v1',
    Secret: 'v1',
    Deployment: 'apps/v1',
    Ingress: 'networking.k8s.io/v1',
  };
  for (const [kind, apiVersion] of Object.entries(kinds))
    await api.delete({ apiVersion, kind, metadata: { namespace, name } });
}
