import type { Read } from '../../../model/wiring';
import { callValue } from '../evaluator/calls';
import type { LibraryCall } from '../evaluator/machine';
import { readField } from '../evaluator/members';
import { isCall, present, type Value } from '../evaluator/values';
import { perNode, type Syntax } from '../project/syntax';
import type { ControllerDraft } from './controllers';
import { pollsUntilFinished } from './finite-work';
import type { Manager } from './managers';
import { metadataRead } from './metadata-reads';
import type { Created } from './objects';
import { delaysIn, type Requeue, returnAfter, startsTimer } from './requeues';
import type { Runtime } from './runtime';
import { testsSetting } from './settings';
import { reconcileOf } from './wrappers';

const namesFinalizers = perNode(({ text }) => /\.Finalizers\b/.test(text));
const namespaceTest =
  /Namespace\s*[!=]=\s*(""|\w+\.NamespaceNone)|\breq\w*(\.\w+)?\.Namespace\s*[!=]=|len\([\w.]*Namespace\)/;

interface Run {
  draft: ControllerDraft;
  /** Those of the request. */
  name: Value;
  namespace: Value;
  testsNamespace: boolean;
  method: Syntax;
  turn: object;
}

/** Runs each controller's Reconcile once, and tells its draft what that does. */
export class Reconciles {
  private running?: Run;

  constructor(private readonly runtime: Runtime) {}

  /** Otherwise, what acts for the controller is one of its handlers or predicates. */
  isRunning(draft: ControllerDraft): boolean {
    return this.running?.draft === draft;
  }

  observe(call: LibraryCall): void {
    const { m, kinds } = this.runtime;
    const run = this.running;
    if (!run) return;
    if (startsTimer(call, m.turn !== run.turn))
      run.draft.requeues.push({ location: call.node.location, purpose: 'polls' });
    else if (startsTimer(call, true)) this.runtime.repeats.count();
    if (/Finalizers?$/.test(call.name)) run.draft.cleansUp = true;
    if (call.name === 'controllerutil.AddFinalizer' && kinds.of(call.args[0]) === run.draft.primary)
      run.draft.awaitsFinalizer ??= returnAfter(call.node, run.method);
  }

  runLater(draft: ControllerDraft): void {
    const { m, pending } = this.runtime;
    const given = draft.reconciler && present(draft.reconciler);
    // This adapter reads the primary, and passes that in place of the request.
    const takesObject = isCall(given, 'reconcile.AsReconciler');
    const reconciler = takesObject ? given.args[1] && present(given.args[1]) : given;
    const method = reconcileOf(m, reconciler, draft.node);
    if (method?.kind !== 'closure') return;
    pending.push(() => {
      const request = m.heap.unknown({ id: 'reconcile.Request' });
      const testsNamespace = namespaceTest.test(method.node.text);
      this.running = {
        draft,
        name: readField(m, request, 'Name'),
        namespace: readField(m, request, 'Namespace'),
        testsNamespace,
        method: method.node,
        turn: m.turn,
      };
      const args = [m.heap.unknown({ id: 'context.Context' }), takesObject ? m.heap.unknown() : request];
      const ran = m.budgeted(() => this.runtime.actFor(draft, () => callValue(m, method, args, draft.node)));
      draft.followed = ran.includes(method.node);
      draft.pollsUntilFinished = pollsUntilFinished(ran);
      draft.requeues.push(
        ...ran
          .flatMap(delaysIn)
          .map((at): Requeue => ({ location: at.location, purpose: 'polls', delay: { at, stack: [] } })),
      );
      draft.cleansUp ||= ran.some(namesFinalizers);
      this.running = undefined;
    });
  }

  /** A Get of this key into this object. */
  noteKey(key: Value, object: Value, client: Value | undefined): void {
    const { m, kinds } = this.runtime;
    const run = this.running;
    const kind = kinds.of(object);
    if (run && readField(m, key, 'Name') === run.name) run.draft.requested.add(kind);
    if (run && kind && kind === run.draft.primary) run.draft.primaryClient ??= client;
    // A setting treats all requests alike. Any other test may keep some of them from this read.
    const screened = m.guards.some((guard) => /req|name|key/i.test(guard.text) || !testsSetting(guard));
    if (!run || screened || readField(m, key, 'Namespace') !== run.namespace) return;
    // Without For, the primary is what Reconcile reads by the request itself.
    if (!run.draft.watches.some(({ role }) => role === 'primary') && readField(m, key, 'Name') === run.name)
      run.draft.primary ??= kind;
    if (kind === run.draft.primary && !run.testsNamespace) run.draft.needsNamespace = true;
  }

  noteLookup(map: Value, key: Value, node: Syntax): void {
    const read = this.running && metadataRead(this.runtime, map, key, node);
    if (read) this.running?.draft.metadataReads.push(read);
  }

  noteCached(read: Read, manager: Manager): void {
    const draft = this.running?.draft;
    if (read.type && draft?.manager === manager && !draft.cached.has(read.type.id))
      draft.cached.set(read.type.id, read);
  }

  noteUncached({ type }: Read): void {
    if (type) this.running?.draft.uncached.add(type.id);
  }

  /** Another manager, or a client that cannot be traced, may write to another cluster. */
  noteCreated(created: Created, manager: Manager | undefined): void {
    const draft = this.running?.draft;
    const here = manager !== undefined && manager === draft?.manager;
    const { location, by, presumed } = created.object;
    draft?.creations.push(here ? created : { ...created, object: { location, by, presumed } });
  }
}
