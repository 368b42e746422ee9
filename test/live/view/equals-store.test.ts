import fc from 'fast-check';
import assert from 'node:assert/strict';
import { allItems, attach, localTarget, NotKeptError, RefusedError, type Session } from '../../../src/live';
import { type Cluster, sharedCluster } from '../../../dev/cluster';
import { eventually } from '../../../dev/eventually';
import { announcementOf } from '../../../dev/java';
import { book, rack, reconciled, startLibrary } from '../../bed/library';
import type { Child } from '../../../dev/processes';
import { Relay } from '../../bed/relay';

/** Like the tree, it reads only when told of a change. A lost notice therefore leaves it wrong. */
class View {
  rows: string[] = [];
  colours: string[] = [];
  private reading = Promise.resolve();

  constructor(
    private readonly session: Session,
    readonly source: string,
  ) {
    session.onChange(({ all, sources }) => (all || sources.includes(source)) && this.refresh());
    this.refresh();
  }

  private refresh() {
    const { session, source } = this;
    this.reading = this.reading
      .then(async () => {
        const objects = await allItems(session, 'objects', { source, limit: 3 });
        const index = await allItems(session, 'index', { source, index: 'by-colour', limit: 3 });
        this.rows = objects.map(({ key, resourceVersion }) => `${key}@${resourceVersion}`);
        this.colours = index.flatMap(({ key, members }) => members.map((member) => `${key}:${member}`));
      })
      // An operator that is starting refuses questions about a source that it has not registered yet.
      .catch((error) => assert.ok(error instanceof NotKeptError || error instanceof RefusedError, error));
  }
}

describe('the view of a real operator', () => {
  let cluster: Cluster, operator: Child, relay: Relay, session: Session, view: View, namespaces: string[];

  before(async () => {
    cluster = await sharedCluster();
    namespaces = [await cluster.api.namespace('a'), await cluster.api.namespace('b')];
    operator = await startLibrary(cluster, namespaces);
    await cluster.api.apply(rack(namespaces[0]!, 'fiction'));
    await reconciled(cluster.api, rack(namespaces[0]!, 'fiction'), 0);
    const local = localTarget(await announcementOf(operator));
    relay = await Relay.to(0);
    const resolve = async () => {
      const { url, token } = await local.resolve();
      relay.upstreamPort = Number(new URL(url).port);
      return { url: `http://127.0.0.1:${relay.port}`, token };
    };
    session = await attach(
      { id: 'relayed', resolve },
      { silenceMs: 2500, abandonMs: 4000, firstRetryMs: 20, maxRetryMs: 200 },
    );
    view = new View(session, session.state.sources.find(({ name }) => name === 'books')!.id);
  });

  after(async () => {
    session?.close();
    relay?.close();
    await operator?.stop();
  });

  /** The API server is the witness: a quiet operator's store equals it, and it owes nothing to the probe. */
  async function assertViewIsTrue() {
    const all = await Promise.all(
      namespaces.map((namespace) => cluster.api.list('v1', 'ConfigMap', namespace)),
    );
    const books = all
      .flat()
      .map(({ metadata }) => metadata)
      .filter(({ labels }) => labels?.colour);
    await eventually(() => {
      assert.equal(session.status.kind, 'live');
      assert.deepEqual(
        view.rows.toSorted(),
        books.map((each) => `${each.namespace}/${each.name}@${each.resourceVersion}`).sort(),
      );
      assert.deepEqual(
        view.colours.toSorted(),
        books.map((each) => `${each.labels.colour}:${each.namespace}/${each.name}`).sort(),
      );
      assert.equal(session.state.sources.find(({ id }) => id === view.source)?.size, books.length);
    }, 30_000);
  }

  /** The copy is made in the background. Only an outage shows whether it is there, and looks at nothing live. */
  async function untilPrimariesAreCopied() {
    await eventually(async () => {
      await assertViewIsTrue();
      relay.refusing = true;
      relay.cut();
      await eventually(() => assert.equal(session.status.kind, 'disconnected'));
      await session.read('primaries', { controller: 'library' }).finally(() => (relay.refusing = false));
    });
    await assertViewIsTrue();
  }

  it('equals the store after random writes, deletes, pauses and reconnects', async () => {
    const where = { namespace: fc.nat(1), name: fc.constantFrom(...'abcdefg') };
    const action = fc.oneof(
      {
        weight: 6,
        arbitrary: fc.record({
          ...where,
          colour: fc.constantFrom('red', 'green', 'blue', undefined),
          text: fc.nat(),
        }),
      },
      { weight: 2, arbitrary: fc.record({ ...where, remove: fc.constant(true) }) },
      { weight: 3, arbitrary: fc.constantFrom('cut', 'refuse', 'accept', 'pause', 'resume') },
    );
    await fc.assert(
      fc.asyncProperty(fc.array(action, { minLength: 10, maxLength: 40 }), async (actions) => {
        for (const each of [...actions, 'accept', 'resume']) {
          if (each === 'pause' || each === 'resume') session.setPaused(each === 'pause');
          else if (typeof each === 'string') {
            if (each !== 'cut') relay.refusing = each === 'refuse';
            if (each !== 'accept') relay.cut();
          } else if ('remove' in each) await cluster.api.delete(book(namespaces[each.namespace]!, each.name));
          else
            await cluster.api.apply(
              book(
                namespaces[each.namespace]!,
                each.name,
                each.colour ? { colour: each.colour } : {},
                `${each.text}`,
              ),
            );
        }
        await assertViewIsTrue();
      }),
      { seed: 7, numRuns: 20, endOnFailure: true },
    );
  });

  it('stands still while paused', async () => {
    session.setPaused(true);
    const rows = await session.read('objects', { source: view.source });
    await cluster.api.apply(book(namespaces[0]!, 'unseen', { colour: 'red', rack: 'fiction' }));
    await reconciled(cluster.api, rack(namespaces[0]!, 'fiction'), 1);
    assert.deepEqual(await session.read('objects', { source: view.source }), rows);
    session.setPaused(false);
    await assertViewIsTrue();
  });

  it('recovers from a connection that goes silent, as a dead port-forward does', async () => {
    relay.stall();
    await cluster.api.apply(book(namespaces[0]!, 'stalled', { colour: 'red' }));
    await assertViewIsTrue();
  });

  it('shows a frozen operator as not responding, and recovers', async () => {
    operator.signal('SIGSTOP');
    await eventually(() => assert.equal(session.status.kind, 'notResponding'));
    await cluster.api.apply(book(namespaces[0]!, 'frozen', { colour: 'red' }));
    operator.signal('SIGCONT');
    await assertViewIsTrue();
  });

  it('keeps the last state of a killed operator, also where nobody looked, and follows it to another port', async () => {
    await untilPrimariesAreCopied();
    const { rows } = view;
    const { instance } = session.info;
    await operator.stop();
    await eventually(() => assert.equal(session.status.kind, 'disconnected'));
    assert.deepEqual(view.rows, rows);
    const { items } = await session.read('primaries', { controller: 'library' });
    assert.deepEqual(
      items.map(({ key }) => key),
      [`${namespaces[0]}/fiction`],
    );

    await cluster.api.delete(book(namespaces[0]!, 'frozen'));
    operator = await startLibrary(cluster, namespaces);
    await assertViewIsTrue();
    assert.notEqual(session.info.instance, instance);
  });
});
