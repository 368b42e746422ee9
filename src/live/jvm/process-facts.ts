/** What the operating system knows about a process. Learning it sends the process nothing. */
export interface ProcessFacts {
  pid: number;
  executable?: string;
  /** The command line, the program first. */
  args: string[];
  /** The path of the JVM's library, when the process has loaded one. */
  jvmLibrary?: string;
  cwd?: string;
  openFiles: string[];
  environment: Record<string, string>;
  /** Why nothing of ours could work inside it. */
  apart?: 'user' | 'container';
  suspended?: boolean;
  /** The signal that asks a JVM to accept an agent would end it. */
  quitIsFatal?: boolean;
}

export interface ProcessTable {
  /** The processes of this user that may be JVMs. */
  jvms(): Promise<ProcessFacts[]>;
  /** Undefined when there is no such process. */
  inspect(pid: number): Promise<ProcessFacts | undefined>;
}
