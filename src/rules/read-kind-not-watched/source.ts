import { frameworks } from '../../model/frameworks';
import type { ControllerWiring, ReadUse, WatchUse, Wiring } from '../../model/wiring';
import { type KindRow, kindTable } from '../../model/wiring-kinds';
import { nameOf } from '../../model/wiring-subjects';
import { controllerRule, type Fault, kindOf, list, type SourceRule } from '../engine/source/common';
import { runsOnce, triggersOf } from '../engine/source/kinds';

/** Kinds that an operator reads to see that they exist, or that hardly change. */
const settled = [
  'Namespace',
  'Node',
  'ServiceAccount',
  'Issuer',
  'ClusterIssuer',
  'StorageClass',
  'PriorityClass',
  'CustomResourceDefinition',
];

export const source: SourceRule = (wiring) =>
  controllerRule('read-kind-not-watched', (controller) =>
    controller.kinds?.requeues.length === 0 && !runsOnce(controller)
      ? kindTable(controller.kinds.uses).flatMap((row) => faultOf(wiring, controller, row) ?? [])
      : [],
  )(wiring);

function faultOf(wiring: Wiring, controller: ControllerWiring, { type, reads }: KindRow): Fault | undefined {
  const watches = triggersOf(wiring, controller, type);
  if (!watches || settled.includes(type.kind)) return undefined;
  const missed = reads.filter(
    (read) => read.namedInSpec && !read.foreign && !watches.some((watch) => reports(watch, read)),
  );
  if (!missed[0]) return undefined;
  const fields = [...new Set(missed.flatMap(({ namedInSpec }) => namedInSpec?.field ?? []))];
  const named = fields.length > 3 ? [...fields.slice(0, 2), `${fields.length - 2} more fields`] : fields;
  const watch = watches.find(({ byFields }) => byFields) ?? watches[0];
  const [name, primary] = [nameOf(controller), kindOf(controller)];
  const lack = !watch
    ? 'does not watch that kind'
    : watch.byFields
      ? `its watch finds the ${primary} only by ${watch.byFields.length > 3 ? 'other fields' : list(watch.byFields)}`
      : `its watch reports only the ${primary}'s own objects`;
  const advice = watch?.byFields
    ? 'Make the mapper query an index of that field'
    : frameworks[controller.framework.name].words.watchNamed(type.kind);
  return {
    severity: 'hint',
    message:
      `${name} reads the ${type.kind} that is named in ${list(named) || 'the spec'}, but ${lack}. ` +
      `When that ${type.kind} changes, nothing will trigger a reconcile of the ${primary}. ${advice}, or reconcile at an interval.`,
    location: missed[0].location,
    related: [[watch?.location, `${type.kind} is watched here.`]],
    subject: { kind: type.kind },
  };
}

function reports({ ownedOnly, byFields }: WatchUse, { namedInSpec }: ReadUse): boolean {
  const field = namedInSpec?.field;
  return !ownedOnly && (!byFields || !field || byFields.some((path) => `${field}.`.startsWith(`${path}.`)));
}
