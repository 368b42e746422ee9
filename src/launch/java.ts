import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import * as path from 'node:path';
import { agentJar } from '../package-files';
import { store } from './store';

/** A copy of the agent that outlives an update of Cacheglass, since a JVM does not start when its agent is missing. */
export async function storedAgent(): Promise<string> {
  if (!existsSync(agentJar))
    throw new Error(`${agentJar} is missing. Run "npm run build", which needs a JDK and Maven.`);
  const name = path.basename(agentJar);
  return path.join(await store('agent', { [name]: await readFile(agentJar) }), name);
}

/** Adds the agent to JVM options, as `JAVA_TOOL_OPTIONS` and `vmArgs` hold them, unless it is there already. */
export function withAgent(options: string, jar: string): string;
export function withAgent(options: string | string[], jar: string): string | string[];
export function withAgent(options: string | string[], jar: string): string | string[] {
  if ([options].flat().some((option) => /-javaagent:.*cacheglass-agent\.jar/.test(option))) return options;
  // The JVM takes everything after the first "=" for the agent's options, and has no escape for it.
  if (jar.includes('='))
    throw new Error(`Java cannot load an agent from ${jar}, because the path has a "=".`);
  const option = `-javaagent:${jar}`;
  if (Array.isArray(options)) return [...options, option];
  const quote = !/[\s'"]/.test(option) ? '' : option.includes('"') ? "'" : '"';
  return `${options} ${quote}${option}${quote}`.trim();
}
