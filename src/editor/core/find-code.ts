import type { Project } from '../../app/project';
import { messageOf } from '../../model/errors';
import type { Subject } from '../../model/finding';
import type { Location } from '../../model/location';
import type { Host } from './host';

/** The workspace's source and config. While the language server is down, findings stay as the rules gave them. */
export function projectOf(host: Host): Project {
  const warn = (error: unknown): undefined => {
    host.log.warn(`The source could not be searched: ${messageOf(error)}`);
  };
  return {
    place: async (findings) => (await host.sourceCode.current?.place(findings).catch(warn)) ?? [...findings],
    locate: async (subject) => host.sourceCode.current?.locate(subject).catch(warn),
  };
}

/** The declaration of something in a running operator, if its source is in the workspace. */
export function locateSubject(host: Host, subject: Subject): Promise<Location | undefined> {
  return projectOf(host).locate(subject);
}
