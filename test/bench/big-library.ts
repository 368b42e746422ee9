// The library operator with a cache that grows to tens of thousands of books.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { run } from '../../dev/tools';
import { ProbeClient } from '../../src/live';
import type { Announcement } from '../../src/protocol/routes';
import { Cluster } from '../../dev/cluster';
import { eventually } from '../../dev/eventually';
import { announcementOf, javaProgram } from '../../dev/java';
import { book, rack, startLibrary } from '../bed/library';
import type { Child } from '../../dev/processes';
import { forEachOf } from './measure';

const NAMESPACES = 10;
const BOOKS_PER_RACK = 50;
/**
 * The JVM compiles as it does in production, which undoes the test bed's quick start. And each full collection
 * compacts: by default three in four leave dead space, which a class histogram counts as live int arrays.
 */
export const MEASURED_JVM = ['-XX:TieredStopAtLevel=4', '-XX:MarkSweepAlwaysCompactCount=1'];

export const namespaceOf = (index: number) => `wing-${Math.floor(index / BOOKS_PER_RACK) % NAMESPACES}`;
const rackOf = (index: number) => `rack-${Math.floor(index / BOOKS_PER_RACK)}`;

/** One book in a thousand is gold. */
export function numberedBook(index: number, text = '') {
  const labels = { colour: index % 1000 ? 'grey' : 'gold', rack: rackOf(index) };
  return book(namespaceOf(index), `book-${index}`, labels, text.padEnd(100, '.'));
}

export class BigLibrary {
  size = 0;
  operator!: Child;
  announcement!: Announcement;
  probe!: ProbeClient;
  /** The id of the books' event source. */
  source!: string;
  private edits = 0;

  private constructor(readonly cluster: Cluster) {}

  /** Fills a new cluster with this many books, and a rack for each fifty, and starts the operator. */
  static async start(books: number): Promise<BigLibrary> {
    const library = new BigLibrary(await Cluster.start());
    const { api } = library.cluster;
    await api.defineKind('library.test', 'Rack');
    for (let wing = 0; wing < NAMESPACES; wing++)
      await api.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: `wing-${wing}` } });
    await library.growTo(books);
    return library;
  }

  /** The operator is restarted around the filling, which is then much quicker. */
  async growTo(books: number): Promise<void> {
    const { api } = this.cluster;
    this.probe?.close();
    await this.operator?.stop();
    await forEachOf(this.size, books, async (index) => {
      await api.request('POST', `/api/v1/namespaces/${namespaceOf(index)}/configmaps`, numberedBook(index));
      if (index % BOOKS_PER_RACK === 0) await api.apply(rack(namespaceOf(index), rackOf(index)));
    });
    this.size = books;
    this.operator = await startLibrary(this.cluster, [], { jvmArgs: MEASURED_JVM });
    this.announcement = await announcementOf(this.operator);
    this.probe = new ProbeClient(this.announcement);
    await eventually(async () => {
      const { sources, controllers } = await this.probe.read('state', {});
      const source = sources.find(({ name }) => name === 'books')!;
      assert.deepEqual([source.size, controllers[0]!.phases.idle], [books, books / BOOKS_PER_RACK]);
      this.source = source.id;
    }, 300_000);
  }

  /** Changes one book. Without an index, it goes through them all in a scattered order. */
  edit(index = (this.edits * 7919) % this.size) {
    const text = `edition ${++this.edits}`;
    return this.cluster.api.patch(numberedBook(index), { data: { text } });
  }

  /** Edits books as fast as the server takes them, until the returned function is called. It gives the rate per second. */
  churn(writers = 4): () => Promise<number> {
    let running = true;
    const [startedAt, before] = [Date.now(), this.edits];
    const done = forEachOf(0, writers, async () => {
      while (running) await this.edit();
    });
    return async () => {
      running = false;
      await done;
      return (this.edits - before) / ((Date.now() - startedAt) / 1000);
    };
  }
}

/** What is left on a JVM's heap after a full collection, in MB. */
export async function liveHeap({ pid }: Child): Promise<number> {
  const histogram = await run(javaProgram('jcmd'), [String(pid), 'GC.class_histogram']);
  return Number(/^Total\s+\d+\s+(\d+)/m.exec(histogram)![1]) / 1e6;
}

/** The live heap once it stands still. An operator says that it has started long before it has worked off its events. */
export async function settledHeap(operator: Child): Promise<number> {
  let last = await liveHeap(operator);
  return eventually(async () => {
    await sleep(5000);
    const before = last;
    last = await liveHeap(operator);
    assert.ok(Math.abs(last - before) < 0.1, `The heap went from ${before} to ${last} MB.`);
    return last;
  }, 300_000);
}
