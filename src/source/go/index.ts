import type { Wiring } from '../../model/wiring';
import { combineWirings } from '../../model/wiring-combine';
import { type Files, type Frontend, Outdated } from '../frontend';
import { crashGap } from '../gaps';
import { withPermissions } from '../manifests';
import { strayControllers } from './gaps';
import { moduleWiring } from './module-wiring';
import { type GoModule, Project } from './project/project';
import { createGoParser } from './project/syntax';

const relevantFile = /\.go$|\bgo\.mod$/;

export async function createGoFrontend(files: Files): Promise<Frontend> {
  const project = new Project(files, await createGoParser());
  // A module is a new object whenever files come or go, which ends what was kept for it.
  const evaluated = new WeakMap<GoModule, Partial<Wiring> | undefined>();
  let wiring: Wiring | undefined;
  const wiringOf = (module: GoModule): Partial<Wiring> => {
    if (!evaluated.has(module)) evaluated.set(module, read(project, module));
    return evaluated.get(module) ?? {};
  };
  return withPermissions(files, {
    wiring() {
      const unevaluated = project.modules.filter((module) => !usesKubernetes(module));
      return (wiring ??= combineWirings([
        ...project.modules.filter(usesKubernetes).map(wiringOf),
        { gaps: strayControllers(project, unevaluated) },
      ]));
    },
    changed(file) {
      if (!relevantFile.test(file) || file.endsWith('_test.go')) return;
      if (!project.changed(file)) return;
      for (const module of project.modulesReaching(file)) evaluated.delete(module);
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

function read(project: Project, module: GoModule): Partial<Wiring> | undefined {
  try {
    return moduleWiring(project, module);
  } catch (error) {
    if (error instanceof Outdated) throw error;
    if (!(error instanceof RangeError)) return { gaps: [crashGap(module.file, error)] };
    project.files.skip(module.file, 'Code in this module nests too deeply to be checked.');
    return undefined;
  }
}
