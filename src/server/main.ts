// The language server has two threads: one answers the editor, and one checks the source.
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import { createConnection } from 'vscode-languageserver/node';
import { tuneCompiler } from '../compiler-flags';
import { Channel } from './channel';
import { Checker } from './checker';
import { Server } from './server';

/** An evaluation makes many values that last only a moment, and a small nursery would copy them again and again. */
const NURSERY_MEGABYTES = 96;

if (isMainThread) {
  tuneCompiler();
  const edits = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  const worker = new Worker(__filename, {
    workerData: edits,
    resourceLimits: { maxYoungGenerationSizeMb: NURSERY_MEGABYTES },
  });
  worker.unref();
  new Server(createConnection(), new Channel(worker), edits).listen();
} else new Checker(new Channel(parentPort!), workerData as Int32Array).listen();
