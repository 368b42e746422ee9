import * as vscode from 'vscode';
import type { Location } from '../../model/location';
import { conditionNames } from '../../model/operator/conditions';
import type { ConditionKind } from '../../protocol/state';
import { locateSubject } from '../core/find-code';
import type { Host } from '../core/host';
import { showLocation } from '../core/locations';
import type { Scene } from './scene';
import { conditionsOf, dependentsById } from './source-graph';

/** Opens the class of a node, or of one of its conditions. */
export async function openCode(host: Host, scene: Scene, node: string, condition?: string): Promise<void> {
  const location = scene.running
    ? await runningCode(host, scene.running, node, condition)
    : declaredCode(scene, node, condition);
  if (!location)
    throw new Error(
      `The source of ${condition ? `the ${conditionNames[condition as ConditionKind]} of ` : ''}${node.trim()} is not in this workspace.`,
    );
  await showLocation(location, vscode.ViewColumn.One);
}

export async function openObject({ running }: Scene, node: string, key: string): Promise<void> {
  const source = running?.workflow.nodes.find(({ name }) => name === node)?.source;
  if (!running || source === undefined) throw new Error(`${node} has no cache to read ${key} from.`);
  await vscode.commands.executeCommand('cacheglass.openObject', {
    sessionId: running.session.id,
    source,
    key,
  });
}

async function runningCode(
  host: Host,
  { controller, workflow }: NonNullable<Scene['running']>,
  node: string,
  condition?: string,
): Promise<Location | undefined> {
  const found = workflow.nodes.find(({ name }) => name === node);
  if (condition) return locateSubject(host, { code: found?.conditions[condition as ConditionKind] });
  const subject = {
    controller: controller.name,
    controllerCode: controller.code,
    node: found?.name,
    code: found?.code,
  };
  return locateSubject(host, subject);
}

function declaredCode({ declared }: Scene, node: string, condition?: string): Location | undefined {
  const dependent = declared && dependentsById(declared).get(node);
  if (!dependent || !condition) return dependent?.location;
  return conditionsOf(dependent).find(([label]) => label === condition)?.[1].location;
}
