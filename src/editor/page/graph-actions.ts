// What the links on a graph's cards open.
import * as vscode from 'vscode';
import type { Location } from '../../model/location';
import { conditionNames } from '../../model/operator/conditions';
import type { WorkflowWiring } from '../../model/wiring';
import type { ConditionKind, Workflow } from '../../protocol/state';
import type { GraphAction } from '../../webview/graph';
import { locateSubject } from '../core/find-code';
import type { Host } from '../core/host';
import { showLocation } from '../core/locations';
import { conditionsOf, dependentsById } from '../graph/source-graph';
import type { Running } from './target';

export async function followRunning(
  host: Host,
  { session, controller }: Running,
  workflow: Workflow,
  action: GraphAction,
): Promise<void> {
  const node = workflow.nodes.find(({ name }) => name === action.node);
  if (action.type === 'openObject') {
    if (node?.source === undefined)
      throw new Error(`${action.node} has no cache to read ${action.key} from.`);
    const place = { sessionId: session.id, source: node.source, key: action.key };
    return vscode.commands.executeCommand('cacheglass.openObject', place);
  }
  const subject =
    action.type === 'openCondition'
      ? { code: node?.conditions[action.label as ConditionKind] }
      : { controller: controller.name, controllerCode: controller.code, node: node?.name, code: node?.code };
  return show(await locateSubject(host, subject), action);
}

export function followDeclared(workflow: WorkflowWiring, action: GraphAction): Promise<void> {
  const dependent = dependentsById(workflow).get(action.node);
  const declaration =
    dependent && action.type === 'openCondition'
      ? conditionsOf(dependent).find(([label]) => label === action.label)?.[1]
      : dependent;
  return show(declaration?.location, action);
}

async function show(location: Location | undefined, action: GraphAction): Promise<void> {
  const part =
    action.type === 'openCondition' ? `the ${conditionNames[action.label as ConditionKind]} of ` : '';
  if (!location) throw new Error(`The source of ${part}${action.node.trim()} is not in this workspace.`);
  await showLocation(location);
}
