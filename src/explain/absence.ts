// Why an object that a primary should have does not exist.
import { chainOf, describeFailure } from '../model/failure';
import { describeDuration } from '../model/health';
import { parseKey } from '../model/keys';
import { falseCondition } from '../model/operator/conditions';
import { latestWorkflowRun } from '../model/operator/run-errors';
import { succeeded } from '../model/operator/streaks';
import { holdsKindOf, nodesOf } from '../model/operator/topology';
import { simpleName } from '../model/wording';
import type { NodeResult } from '../protocol/primaries';
import type { WorkflowNode } from '../protocol/state';
import { ruleOf } from '../rules';
import { broken, type Outcome } from './explanation';
import { type Inquiry, subjectOf, troubleOf } from './inquiry';

/** Goes on from `absent`, the sentence that the object is missing. Undefined when no recent run says why. */
export function followAbsence(inquiry: Inquiry, absent: string): Outcome | undefined {
  if (inquiry.input?.role === 'primary' && inquiry.key === inquiry.primary) return undefined;
  return (
    lastAttempt(inquiry, absent) ??
    heldNode(inquiry, absent) ??
    missedLookup(inquiry, absent) ??
    troubledPrimary(inquiry, absent)
  );
}

/** The latest run asked for it by name, and did not try to create it. */
function missedLookup(
  { reconciles: [run], source, key, state, judged }: Inquiry,
  absent: string,
): Outcome | undefined {
  const missed = run?.lookups.some(
    (each) => each.source === source.id && each.tried.includes(key) && !each.found.includes(key),
  );
  if (!run || !missed || judged?.verdict.trouble || run.writes.some((write) => write.key === key))
    return undefined;
  return broken(
    `${absent} The last run looked for it ${describeDuration(state.now - run.at)} ago, and did not create it. Create it, or correct the name that the primary gives.`,
  );
}

/** The latest write of the object, if that was refused or deleted it. */
function lastAttempt(inquiry: Inquiry, absent: string): Outcome | undefined {
  const { reconciles, source, key, state, controller } = inquiry;
  const { namespace } = parseKey(key);
  for (const run of reconciles) {
    const writes = run.writes.filter(
      (write) => holdsKindOf(source, write) && !write.subresource && !write.dryRun,
    );
    // The name of an object whose create was refused may not be known.
    const write =
      writes.findLast((each) => each.key === key) ??
      writes.findLast(
        (each) => each.verb === 'create' && !succeeded(each) && (!each.key || each.key === `${namespace}/`),
      );
    if (!write) continue;
    const when = `${describeDuration(state.now - (write.at ?? run.at))} ago`;
    const named = subjectOf(inquiry, undefined, write.node);
    const subject = { ...named, code: write.caller ?? named.code };
    if (succeeded(write)) {
      return write.verb === 'delete'
        ? (heldNode(inquiry, `${absent} The operator deleted it ${when}.`) ??
            broken(`${absent} The operator deleted it ${when}.`, undefined, subject))
        : undefined;
    }
    // It existed then.
    if (write.code === 409 || write.verb === 'delete') return undefined;
    const errors = [run.error, ...(run.runs ?? []).flatMap(({ nodes }) => nodes.map(({ error }) => error))];
    const refusal = errors
      .flatMap((error) => chainOf(error))
      .findLast(({ code }) => code !== undefined && code === write.code);
    const answer = write.code === undefined ? 'got no answer' : `the API server refused (${write.code})`;
    const finding = inquiry.findings.find(
      ({ rule, subject }) =>
        ['call', 'progress'].includes(ruleOf(rule).stage) &&
        subject?.controller === controller.name &&
        subject.primaries?.includes(inquiry.primary),
    );
    return broken(
      `${absent} The operator tried to ${write.verb} ${write.key === key ? 'it' : `a ${source.type.kind}`} ${when}, and ${answer}${refusal ? ` with ${describeFailure(refusal)}` : ''}.`,
      finding?.rule,
      subject,
    );
  }
  return undefined;
}

/** The node that makes objects of this kind and has not got that far, followed to the node that holds it up. */
function heldNode(inquiry: Inquiry, absent: string): Outcome | undefined {
  const { controller, source, judged } = inquiry;
  const results = new Map(
    (judged && latestWorkflowRun(judged.primary))?.nodes.map((each) => [each.name, each]),
  );
  const nodes = nodesOf(controller);
  const held = nodes.flatMap((node) => {
    const result = results.get(node.name);
    const makes = node.source === source.id || (!node.source && node.type?.kind === source.type.kind);
    return makes && result && !['ready', 'notReady', 'unknown'].includes(result.state) ? [result] : [];
  });
  const [first] = held;
  if (!first) return undefined;
  const path = [first];
  for (const { name, state, waitingFor } of path) {
    const before =
      state === 'waiting' ? (waitingFor ?? nodes.find((node) => node.name === name)?.dependsOn) : [];
    const next = before
      ?.map((each) => results.get(each))
      .find((each) => each && each.state !== 'ready' && !path.includes(each));
    if (next) path.push(next);
  }
  const last = path.at(-1)!;
  const node = nodes.find(({ name }) => name === last.name);
  const { words, code } = describeHold(last, node);
  const waits = path
    .slice(1)
    .map(({ name }) => `waits for ${simpleName(name)}, which `)
    .join('');
  const subject = subjectOf(inquiry, undefined, last.name);
  return broken(
    `${absent} The node ${simpleName(first.name)} makes ${source.type.kind} objects, and ${waits}${words}.`,
    undefined,
    {
      ...subject,
      sourceId: undefined,
      sourceName: undefined,
      kind: node?.type?.kind,
      code: code ?? subject.code,
    },
  );
}

function describeHold(
  result: NodeResult,
  node: WorkflowNode | undefined,
): { words: string; code?: WorkflowNode['code'] } {
  const { state, error } = result;
  const condition = falseCondition(result, node);
  if (error) return { words: `failed with ${describeFailure(error)}` };
  if (state === 'running') return { words: 'is still running' };
  if (condition)
    return {
      ...condition,
      words: `${state === 'notReady' ? 'is not ready' : 'is switched off'}: ${condition.words}`,
    };
  return { words: state === 'waiting' ? 'has not started' : 'was not reconciled in the last run' };
}

function troubledPrimary(inquiry: Inquiry, absent: string): Outcome | undefined {
  const verdict = inquiry.judged?.verdict;
  if (verdict?.state !== 'stuck' && verdict?.state !== 'failing') return undefined;
  return troubleOf(
    inquiry,
    `${absent} No recent run tried to create it, and the primary is ${verdict.state}.`,
  );
}
