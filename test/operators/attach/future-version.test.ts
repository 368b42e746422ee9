import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { filesUnder, run } from '../../../dev/tools';
import { connect } from '../../../src/live';
import { pidTarget } from '../../../src/live/jvm';
import { Diagnoser } from '../../../src/rules/engine/live';
import { eventually } from '../../../dev/eventually';
import { javaProgram } from '../../../dev/java';
import { Lamps } from '../../bed/lamps';
import { temporaryFolder } from '../../../dev/processes';

/** A fake of a later JOSDK: today's, with another version number and other names for these members. */
async function futureArgs(members: string[]): Promise<string[]> {
  const [option, classpath, main] = await Lamps.args();
  const entries = classpath.split(path.delimiter);
  const core = entries.findIndex((entry) => entry.includes('operator-framework-core'));
  const folder = temporaryFolder('future');
  await run(javaProgram('jar'), ['xf', entries[core]], { cwd: folder });
  const renamed = new Set();
  for (const file of filesUnder(folder).filter((name) => name.endsWith('.class'))) {
    let bytes = readFileSync(file, 'latin1');
    for (const member of members) {
      // A whole constant of the class file: its tag, its length and its text.
      const constant = `\x01\x00${String.fromCharCode(member.length)}${member}`;
      if (bytes.includes(constant)) renamed.add(member);
      bytes = bytes.replaceAll(constant, `${constant.slice(0, -1)}9`);
    }
    writeFileSync(file, bytes, 'latin1');
  }
  assert.deepEqual([...renamed].sort(), members.toSorted());
  writeFileSync(
    path.join(folder, 'META-INF/maven/io.javaoperatorsdk/operator-framework-core/pom.properties'),
    'version=9.0.0\n',
  );
  return [option, entries.with(core, folder).join(path.delimiter), main];
}

describe('a fake future version of JOSDK', () => {
  let lamps;
  beforeEach(async () => (lamps = await Lamps.prepare()));
  afterEach(() => lamps.stop());

  for (const [title, members, lost] of [
    [
      'indexes and the temporary cache',
      ['primaryToSecondaryIndex', 'temporaryResourceCache'],
      [/primary-to-secondary/, /temporary/i],
    ],
    [
      'retry state and the workflow',
      ['resourceStateManager', 'dependentResourceNodes'],
      [/resourceStateManager/, /workflow/i],
    ],
    ['hooked methods', ['handleExecution', 'propagateEvent'], [/handleExecution/, /propagateEvent/]],
  ]) {
    it(`runs on, shows its caches, and names what is lost when it has moved ${title}`, async () => {
      const operator = await lamps.start({ args: await futureArgs(members), agent: false });
      await lamps.light('desk');
      const { client, close } = await connect(await pidTarget(operator.pid));
      try {
        await lamps.light('floor');
        const state = await eventually(async () => {
          const state = await client.read('state', {});
          assert.deepEqual(
            state.sources.map(({ size }) => size),
            [2, 2],
          );
          return state;
        });
        assert.equal(state.framework.version, '9.0.0');
        assert.equal((await client.read('objects', {})).total, 4);
        const unavailable = [state, ...state.controllers, ...state.sources].flatMap(
          (part) => part.unavailable ?? [],
        );
        unavailable.push(
          ...state.sources.flatMap(({ indexes }) => indexes.filter(({ status }) => status === 'unavailable')),
        );
        for (const pattern of lost) assert.match(JSON.stringify(unavailable), pattern);
        assert.deepEqual(await new Diagnoser(client).diagnose(), []);
        assert.doesNotMatch(operator.output, /Exception|ERROR/);
      } finally {
        close();
      }
    });
  }
});
