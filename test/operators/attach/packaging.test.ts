import assert from 'node:assert/strict';
import { appendFileSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { cacheDir, fingerprint, maven, publish, run } from '../../../dev/tools';
import { withAgent } from '../../../src/launch/java';
import { announcements, attach, connect } from '../../../src/live';
import { listOperatorJvms, pidTarget } from '../../../src/live/jvm';
import { agentJar } from '../../../src/package-files';
import { Diagnoser } from '../../../src/rules/engine/live';
import { eventually } from '../../../dev/eventually';
import { announcementOf, javaProgram } from '../../../dev/java';
import { Lamps, recentMaven } from '../../bed/lamps';
import { Child, temporaryFolder } from '../../../dev/processes';

function packaged(packaging: string): Promise<string> {
  return publish(path.join(cacheDir, 'packaged', fingerprint(Lamps.sourcesOf(packaging))), (draft) => {
    Lamps.writeProject(packaging, draft);
    return maven(draft, ['package', '-Dmaven.test.skip', '-Dquarkus.analytics.disabled=true']);
  });
}

async function expectReadyNode(reader, key) {
  await eventually(async () => {
    const { items } = await reader.read('primaries', {
      controller: 'lamp-reconciler',
      node: 'settings',
      nodeState: 'ready',
    });
    assert.ok(
      items.some((primary) => primary.key === key),
      JSON.stringify(items),
    );
  });
}

describe('an operator as it is really packaged', () => {
  let lamps;
  beforeEach(async () => (lamps = await Lamps.prepare()));
  afterEach(() => lamps.stop());

  for (const [title, packaging, jar] of [
    ['a shaded jar', 'shaded', 'lamps.jar'],
    ["Spring Boot's nested jars", 'spring', 'lamps.jar'],
    ["Quarkus's fast-jar", 'quarkus', 'quarkus-app/quarkus-run.jar'],
  ]) {
    for (const late of [false, true]) {
      it(`is listed and read in ${title}, ${late ? 'late' : 'at start-up'}`, async () => {
        const args = ['-jar', path.join(await packaged(packaging), 'target', jar)];
        const operator = await lamps.start({ args, agent: late ? false : '' });
        await lamps.light('desk');
        assert.ok((await listOperatorJvms()).some(({ pid }) => pid === operator.pid));
        if (!late) await announcementOf(operator);
        const { client, info, close } = await connect(await pidTarget(operator.pid));
        try {
          assert.equal(info.probe.late, late);
          await lamps.expectCached(client, ['desk']);
          await lamps.light('floor');
          await expectReadyNode(client, `${lamps.namespace}/floor`);
          const state = await client.read('state', {});
          assert.match(state.framework.version, /^5\.\d+\.\d+$/);
          assert.doesNotMatch(JSON.stringify(state), /unavailable/);
          assert.deepEqual(await new Diagnoser(client).diagnose(), []);
        } finally {
          close();
        }
      });
    }
  }

  it("is replaced by each reload in Quarkus's dev mode, and leaks no class loader", async () => {
    const project = temporaryFolder('dev');
    Lamps.writeProject('quarkus', project);
    const keys = path.join(project, 'keys');
    writeFileSync(keys, '');
    // As in an Operator Terminal, Maven gets the agent too.
    const env = {
      KUBECONFIG: lamps.kubeconfig,
      JAVA_TOOL_OPTIONS: withAgent('-XX:TieredStopAtLevel=1 -XX:SoftRefLRUPolicyMSPerMB=0', agentJar),
      CACHEGLASS_TAG: lamps.namespace,
    };
    const command =
      'tail -f keys | "$0" --batch-mode quarkus:dev -Ddebug=false -Dquarkus.analytics.disabled=true -Dquarkus.console.basic=true';
    const dev = await lamps.running(
      new Child('sh', ['-c', command, await recentMaven()], { cwd: project, env }),
    );
    const tagged = (await announcements()).filter(({ tag }) => tag === lamps.namespace);
    assert.equal(tagged.length, 1);
    const { pid } = tagged[0];
    assert.ok((await listOperatorJvms()).some((jvm) => jvm.pid === pid));
    const session = await attach(await pidTarget(pid));
    try {
      const names = [];
      for (const name of ['a', 'b', 'c']) {
        await lamps.light(name);
        await lamps.expectCached(session, (names.push(name), names));
        await expectReadyNode(session, `${lamps.namespace}/${name}`);
        appendFileSync(keys, 's\n');
        await eventually(() =>
          assert.equal(dev.output.split('Lamps are running').length, names.length + 2, dev.output),
        );
      }
      await lamps.expectCached(session, names);
      assert.deepEqual(await new Diagnoser(session).diagnose(), []);
      await eventually(async () => {
        await run(javaProgram('jcmd'), [String(pid), 'GC.run']);
        const classes = await run(javaProgram('jcmd'), [
          String(pid),
          'VM.class_hierarchy',
          'lamps.LampReconciler',
        ]);
        // Of the four, the first stays without the agent too: it is the context loader of a pool thread.
        assert.ok(classes.match(/lamps\.LampReconciler\//g).length <= 2, classes);
      }, 30_000);
    } finally {
      session.close();
    }
  });
});
