import type { Wiring } from '../../model/wiring';
import { combineWirings } from '../../model/wiring-combine';
import type { Files, Frontend } from '../frontend';
import { moduleWiring } from './module-wiring';
import { type GoModule, Project } from './project/project';
import { createGoParser } from './project/syntax';

const relevantFile = /\.(go|ya?ml|tpl)$|\bgo\.mod$/;

export async function createGoFrontend(files: Files): Promise<Frontend> {
  const project = new Project(files, await createGoParser());
  let wiring: Wiring | undefined;
  return {
    wiring: () =>
      (wiring ??= combineWirings(
        project.modules.filter(usesKubernetes).flatMap((module) => read(project, module)),
      )),
    changed(file) {
      if (!relevantFile.test(file) || file.endsWith('_test.go')) return;
      project.changed(file);
      wiring = undefined;
    },
    dispose: () => project.dispose(),
  };
}

function usesKubernetes({ requirements }: GoModule): boolean {
  return ['sigs.k8s.io/controller-runtime', 'k8s.io/client-go', 'k8s.io/apimachinery'].some((name) =>
    requirements.has(name),
  );
}

function read(project: Project, module: GoModule): Partial<Wiring>[] {
  try {
    return [moduleWiring(project, module)];
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    project.files.skip(module.file, 'Code in this module nests too deeply to be checked.');
    return [];
  }
}
