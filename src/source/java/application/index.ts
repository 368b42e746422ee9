import * as path from 'node:path';
import { groupsOf } from '../../../model/groups';
import type { ControllerWiring, Wiring } from '../../../model/wiring';
import { isSupported } from '../../../model/wiring-subjects';
import type { Files } from '../../frontend';
import { configured } from './controllers';
import { type Application, isApplicationFile, readApplication } from './properties';

/** Keeps the properties of each Quarkus or Spring module until one of their files changes. */
export class Applications {
  private readonly byFolder = new Map<string, Application>();

  constructor(private readonly files: Files) {}

  /** The controllers as their modules configure them, and what the properties add to the wiring. */
  configure(controllers: ControllerWiring[]): Partial<Wiring>[] {
    const hosted = controllers.filter(
      ({ framework }) => framework.host && framework.buildFile && isSupported(framework),
    );
    const results = new Map<ControllerWiring, ControllerWiring>();
    const additions = groupsOf(hosted, ({ framework }) => framework.buildFile).map((own) => {
      const { host, buildFile } = own[0].framework;
      const { controllers: changed, ...added } = configured(
        host!,
        this.of(path.dirname(buildFile!)),
        own,
        controllers,
      );
      own.forEach((controller, index) => results.set(controller, changed[index]!));
      return added;
    });
    return [{ controllers: controllers.map((each) => results.get(each) ?? each) }, ...additions];
  }

  changed(file: string): void {
    if (isApplicationFile(file)) this.byFolder.clear();
  }

  private of(folder: string): Application {
    if (!this.byFolder.has(folder)) this.byFolder.set(folder, readApplication(this.files, folder));
    return this.byFolder.get(folder)!;
  }
}
