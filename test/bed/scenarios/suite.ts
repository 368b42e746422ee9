import assert from 'node:assert/strict';
import * as path from 'node:path';
import { WithholdingReader } from '../../../src/live';
import { readVerdicts } from '../../../src/live/verdicts';
import { knownSignatures } from '../../../src/rules';
import { Diagnoser } from '../../../src/rules/engine/live';
import { cacheglassJson } from '../cli';
import { Observer } from './observer';
import { projectOf, sourceOf } from './project';
import type { Scenario, Variant } from './scenario';
import type { Scene } from './scene';
import { Stage } from './stage';

/** What follows from many faults, once they have lasted. */
const LATE_SYMPTOMS = ['reconcile-failing', 'retries-exhausted', 'cache-out-of-date'];

interface Played {
  scene: Scene;
  observer: Observer;
  /** When the faulty operator had misbehaved, or the twin had done its work. */
  shown: Promise<number>;
}

/** Runs these faulty operators and their twins all at once, and declares the tests of each. */
export function describeScenarios(scenarios: Scenario[]): void {
  const played = { faulty: new Map<Scenario, Played>(), fixed: new Map<Scenario, Played>() };
  const observers = new Map<Stage, Observer>();
  const delays: string[] = [];

  before(async function () {
    // The first run downloads and compiles for several JOSDK versions.
    this.timeout(900_000);
    await Promise.all(
      (['faulty', 'fixed'] as const).map(async (variant) => {
        for (const scene of await Stage.startAll(scenarios, variant)) {
          const { stage } = scene;
          const withCluster = stage.scenes.some(({ scenario }) => scenario.needsCluster);
          if (!observers.has(stage)) observers.set(stage, new Observer(stage, { withCluster }));
          const shown = scene.play().then(() => Date.now());
          // The scenario's own test reports a failure.
          shown.catch(() => undefined);
          played[variant].set(scene.scenario, { scene, observer: observers.get(stage)!, shown });
        }
      }),
    );
  });

  after(async () => {
    await Promise.all([...observers].map(([stage, observer]) => observer.stop().then(() => stage.stop())));
    console.log(`    Seconds from the fault showing to its diagnosis: ${delays.join(', ')}`);
  });

  for (const scenario of scenarios) {
    describe(scenario.name, () => {
      const { live, source, says } = scenario;

      it('misbehaves on a real API server, and its twin does not', async () => {
        await Promise.all([played.faulty.get(scenario)!.shown, played.fixed.get(scenario)!.shown]);
      });

      if (live) {
        it(`is diagnosed as ${live.join(' and ')}`, async () => {
          const { scene, observer, shown } = played.faulty.get(scenario)!;
          const shownAt = await shown;
          const [cause, ...symptoms] = await scene.until(() => {
            const findings = observer
              .findingsOf(scene)
              .filter(
                ({ rule, causedBy }) => live.includes(rule) || !(causedBy && LATE_SYMPTOMS.includes(rule)),
              );
            assert.deepEqual(
              findings.map(({ rule }) => rule),
              live,
              JSON.stringify(findings, null, 1),
            );
            return findings;
          }, 60_000);
          if (says) assert.match(cause.message, says);
          for (const symptom of symptoms.filter(({ rule }) => rule !== cause.rule))
            assert.equal(symptom.causedBy, cause.rule);
          const code = sourceOf(scenario, 'faulty').split('\n');
          for (const [index, text] of (scenario.lines ?? []).entries()) {
            const line = code[[cause, ...symptoms][index].subject!.code!.line! - 1];
            assert.ok(line.includes(text), `Finding ${index + 1} is on: ${line}`);
          }
          if (scenario.verdict) {
            const verdicts = await readVerdicts(observer.connection!.client);
            const controller = verdicts.state.controllers.find(({ name }) => name === scene.controller)!;
            assert.match(
              (await verdicts.of(controller, scene.primaryKey))!.verdict.message,
              scenario.verdict,
            );
          }
          const foundAt = observer.seen.filter(
            ({ finding }) => Observer.isAbout(scene, finding) && live.includes(finding.rule),
          );
          delays.push(
            `${scenario.name} ${(Math.max(0, ...foundAt.map(({ at }) => at - shownAt)) / 1000).toFixed(1)}`,
          );
        });
      }

      if (live && !scenario.needsCluster) {
        it("is diagnosed alike without its errors' free text", async () => {
          const { scene, observer } = played.faulty.get(scenario)!;
          const diagnoser = new Diagnoser(
            new WithholdingReader(observer.connection!.client, knownSignatures),
          );
          await scene.until(async () => {
            const findings = (await diagnoser.diagnose()).filter((each) => Observer.isAbout(scene, each));
            assert.deepEqual(
              findings.map(({ rule }) => rule).filter((rule) => live.includes(rule)),
              live,
            );
          }, 30_000);
        });
      }

      if (source) {
        it(`has ${source} in its source, and its twin has nothing`, async () => {
          const rules = await sourceRules(scenarios, scenario, 'faulty');
          assert.ok(rules.includes(source), `Found only [${rules}].`);
          assert.deepEqual(await sourceRules(scenarios, scenario, 'fixed'), []);
        });
      }
    });
  }

  // Mocha runs a suite's own tests before those of the suites in it.
  describe('afterwards', () => {
    it('never found anything in a twin', async () => {
      const twins = [...observers]
        .filter(([stage]) => stage.variant === 'fixed')
        .map(([, observer]) => observer);
      await Promise.all(twins.map((observer) => observer.lookAgain()));
      assert.deepEqual(
        twins.flatMap(({ seen }) => seen),
        [],
      );
    });

    const repairable = scenarios.filter(({ repair }) => repair);
    if (repairable.length > 0) {
      it('clears each finding when its fault is repaired', async () => {
        await Promise.all(
          repairable.map(async (scenario) => {
            const { scene, observer } = played.faulty.get(scenario)!;
            await scenario.repair!(scene);
            await scene.until(() => assert.deepEqual(observer.findingsOf(scene), []));
          }),
        );
      });
    }
  });
}

const checked = new Map<string, Promise<{ rule: string; file: string }[]>>();

/** What `cacheglass check` says about one operator, in the module that it shares with others. */
async function sourceRules(all: Scenario[], scenario: Scenario, variant: Variant): Promise<string[]> {
  const neighbours = Stage.split(all, variant).find((group) => group.includes(scenario))!;
  const project = await projectOf(neighbours, variant);
  if (!checked.has(project))
    checked.set(
      project,
      cacheglassJson(['check', project]).then(({ json }) => json.findings),
    );
  const findings = await checked.get(project)!;
  return findings
    .filter(({ file }) => ['pom.xml', `${scenario.name}.java`].includes(path.basename(file)))
    .map(({ rule }) => rule);
}
