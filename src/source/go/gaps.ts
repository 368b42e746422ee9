import * as path from 'node:path';
import type { Gap } from '../../model/wiring';
import { startOf } from '../gaps';
import { operatorFiles } from './evaluate-module';
import { type GoModule, isIgnoredByGo, type Project } from './project/project';

const buildsController =
  /"sigs\.k8s\.io\/controller-runtime[/"][^]*(ControllerManagedBy|\bcontroller\.New)\b/;

/** The files that build a controller, and that no module which is evaluated holds. */
export function strayControllers(project: Project, unevaluated: GoModule[]): Gap[] {
  const gap = (file: string, reason: string): Gap => ({
    cause: 'unsupported',
    message: `${path.basename(file)} builds a controller, but ${reason}`,
    location: startOf(file),
  });
  return [
    ...project.withoutModule
      .filter((file) => !isIgnoredByGo(path.basename(file)) && !file.includes(`${path.sep}vendor${path.sep}`))
      .filter((file) => project.holds(file, buildsController))
      .map((file) => gap(file, 'no go.mod names its module. Run "go mod init" and "go mod tidy".')),
    ...unevaluated
      .flatMap((module) => operatorFiles(project, module, buildsController))
      .map((file) => gap(file, 'its go.mod does not require controller-runtime. Run "go mod tidy".')),
  ];
}
