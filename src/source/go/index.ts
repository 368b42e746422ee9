import type { Wiring } from '../../model/wiring';
import { combineWirings } from '../../model/wiring-combine';
import { type Files, type Frontend, Outdated } from '../frontend';
import { crashGap } from '../gaps';
import { withPermissions } from '../manifests';
import { definitionsOf } from '../manifests/definitions';
import { Evaluation } from './evaluate-module';
import { strayControllers } from './gaps';
import { moduleWiring } from './module-wiring';
import { createGoParser } from './project/go-file';
import { type GoModule, Project } from './project/project';
import { pinned } from './project/ranges';

const relevantFile = /\.go$|\bgo\.mod$/;

interface Kept {
  evaluation?: Evaluation;
  wiring?: Partial<Wiring>;
}

export async function createGoFrontend(files: Files): Promise<Frontend> {
  const project = new Project(files, await createGoParser());
  // A module is a new object whenever files come or go, which ends what was kept for it.
  let kept = new WeakMap<GoModule, Kept>();
  /** What was kept before the last edit that ended it. The trial of a quick fix is such an edit, and is taken back. */
  let shelved = new Map<GoModule, Kept | undefined>();
  let wiring: Wiring | undefined;
  /** Kinds take their scopes from the CRDs, so nothing outlasts a change of those. */
  let scopes: string | undefined;
  const followScopes = (): void => {
    const current = definitionsOf(files)
      .all.map(({ group, kind, scope }) => `${group} ${kind} ${scope}`)
      .join();
    if (current === scopes) return;
    scopes = current;
    kept = new WeakMap();
    shelved.clear();
    wiring = undefined;
  };
  const wiringOf = (module: GoModule): Partial<Wiring> => {
    const own = kept.get(module) ?? {};
    kept.set(module, own);
    return (own.wiring ??= read(project, module, own));
  };
  return withPermissions(files, {
    wiring() {
      if (project.modules.some(usesKubernetes)) followScopes();
      const unevaluated = project.modules.filter((module) => !usesKubernetes(module));
      return (wiring ??= combineWirings([
        ...project.modules.filter(usesKubernetes).map(wiringOf),
        { gaps: strayControllers(project, unevaluated) },
      ]));
    },
    changed(file) {
      if (!relevantFile.test(file) || file.endsWith('_test.go')) return;
      const evaluations = [
        ...[...project.modulesReaching(file)].map((each) => kept.get(each)),
        ...shelved.values(),
      ];
      const change = project.changed(file, (node) =>
        evaluations.some((own) => own?.evaluation?.isVital(node)),
      );
      const modules = [...project.modulesReaching(file)];
      if (change.then === 'shelve') shelved = new Map(modules.map((module) => [module, kept.get(module)]));
      if (change.then === 'resume') for (const module of modules) kept.set(module, shelved.get(module) ?? {});
      if (!project.hasShelved) shelved.clear();
      const edited = 'edited' in change ? change.edited : undefined;
      if (change.then === 'continue' && edited?.length === 0) return;
      for (const module of edited?.length === 0 ? [] : modules) {
        const evaluation = kept.get(module)?.evaluation;
        kept.set(module, edited && evaluation?.survives(edited) ? { evaluation } : {});
      }
      wiring = undefined;
    },
    dispose: () => project.dispose(),
  });
}

function usesKubernetes({ requirements }: GoModule): boolean {
  return ['sigs.k8s.io/controller-runtime', 'k8s.io/client-go', 'k8s.io/apimachinery'].some((name) =>
    requirements.has(name),
  );
}

function read(project: Project, module: GoModule, kept: Kept): Partial<Wiring> {
  try {
    kept.evaluation ??= new Evaluation(project, module);
    return kept.evaluation.outcome((runtime) => pinned(moduleWiring(project, module, runtime)));
  } catch (error) {
    if (error instanceof Outdated) throw error;
    const isTooDeep = error instanceof RangeError && error.message.includes('call stack');
    if (!isTooDeep) return { gaps: [crashGap(module.file, error)] };
    project.files.skip(module.file, 'Code in this module nests too deeply to be checked.');
    return {};
  }
}
