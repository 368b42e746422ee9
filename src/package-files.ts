import * as path from 'node:path';

/** The path of a file that ships with Cacheglass. This module and every bundle sit one folder below the root. */
export function packageFile(...segments: string[]): string {
  return path.join(__dirname, '..', ...segments);
}

export const agentJar: string = packageFile('dist', 'cacheglass-agent.jar');
