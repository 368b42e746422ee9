// The probe's memory over twenty minutes of churn with a client attached, beside the same operator without a probe.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { attach, localTarget } from '../../src/live';
import { Diagnoser } from '../../src/rules/engine/live';
import { startLibrary } from '../bed/library';
import { BigLibrary, MEASURED_JVM, liveHeap } from './big-library';
import { guard } from './figures';
import { benchmark } from './measure';

const MINUTES = 20;
const EDITS_PER_SECOND = 20;

benchmark(async () => {
  const library = await BigLibrary.start(5000);
  const plain = await startLibrary(library.cluster, [], { agent: false, jvmArgs: MEASURED_JVM });
  const session = await attach(localTarget(library.announcement));
  const diagnoser = new Diagnoser(session);
  const extra: number[] = [];
  let findings = 0;
  for (let minute = 0; minute < MINUTES; minute++) {
    for (const end = Date.now() + 60_000; Date.now() < end;) {
      const edits = Array.from({ length: EDITS_PER_SECOND }, () => library.edit());
      findings += (await Promise.all([diagnoser.diagnose(), sleep(1000), ...edits]))[0].length;
    }
    extra.push((await liveHeap(library.operator)) - (await liveHeap(plain)));
  }
  const { oldest, latest } = await session.read('history', { limit: 0 });
  console.log(`MB more than without a probe, each minute: ${extra.map((each) => each.toFixed(1)).join(' ')}`);
  console.log(`The history holds entries ${oldest} to ${latest}.`);
  guard("The Java probe's live heap at its largest, MB", Math.max(...extra));
  const [first, second] = [extra.slice(0, MINUTES / 2), extra.slice(MINUTES / 2)];
  guard('Its growth from the first half to the second, MB', Math.max(...second) - Math.max(...first));
  assert.equal(findings, 0, 'This operator is correct, and yet has findings.');
});
