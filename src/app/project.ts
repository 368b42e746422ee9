import type { Finding, Subject } from '../model/finding';
import type { Location } from '../model/location';

/** The user's source and config. A command reads them itself; the editor asks its language server. */
export interface Project {
  /** Findings from an operator or a log, on their lines and at their levels. Those that are silenced are left out. */
  place(findings: readonly Finding[]): Promise<Finding[]>;
  locate(subject: Subject): Promise<Location | undefined>;
}

export const noProject: Project = {
  place: (findings) => Promise.resolve([...findings]),
  locate: () => Promise.resolve(undefined),
};
