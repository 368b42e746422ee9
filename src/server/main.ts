// The language server has two threads: one answers the editor, and one checks the source.
import { setFlagsFromString } from 'node:v8';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import { createConnection } from 'vscode-languageserver/node';
import { Channel } from './channel';
import { Checker } from './checker';
import { Server } from './server';

/** An evaluation makes many values that last only a moment, and a small nursery would copy them again and again. */
const NURSERY_MEGABYTES = 96;

/**
 * The evaluator's values have ten layouts, and its functions call each other. By default the compiler looks such
 * fields up in a table, inlines the evaluator into itself, and starts again whenever an edit leads to a new path.
 */
const COMPILER_FLAGS = [
  '--max-valid-polymorphic-map-count=10',
  '--max-inlined-bytecode-size-cumulative=200',
  '--always-sparkplug',
];

if (isMainThread) {
  for (const flag of COMPILER_FLAGS) setFlagsFromString(flag);
  const edits = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  const worker = new Worker(__filename, {
    workerData: edits,
    resourceLimits: { maxYoungGenerationSizeMb: NURSERY_MEGABYTES },
  });
  worker.unref();
  new Server(createConnection(), new Channel(worker), edits).listen();
} else new Checker(new Channel(parentPort!), workerData as Int32Array).listen();
