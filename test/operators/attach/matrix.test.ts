// The table in docs/compatibility.md.
import assert from 'node:assert/strict';
import { JOSDK_4, JOSDK_5 } from '../../../dev/java';
import { jdkHome } from '../../bed/jdks';
import { conformance } from '../../conformance';
import { startSample } from '../../conformance/jvm';

const RELEASES = ['4.6.2', '4.8.3', JOSDK_4, '5.0.4', '5.1.5', '5.2.3', '5.3.2', JOSDK_5];

for (const josdk of RELEASES) {
  for (const java of [17, 25]) {
    for (const late of [false, true]) {
      describe(`JOSDK ${josdk} on Java ${java}, ${late ? 'late' : 'at start-up'}`, () => {
        const bench = conformance(async () => startSample(josdk, { late, javaHome: await jdkHome(java) }));

        it('is the cell that it claims to be, with nothing unavailable', async () => {
          const [info, state] = await Promise.all([
            bench.client.read('info', {}),
            bench.client.read('state', {}),
          ]);
          assert.deepEqual([state.framework.version, info.probe.late], [josdk, late]);
          assert.match(info.process.runtime, new RegExp(`\\b${java}\\b`));
          assert.doesNotMatch(JSON.stringify(state), /unavailable/);
        });
      });
    }
  }
}
