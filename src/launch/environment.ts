import * as path from 'node:path';
import { goWrapperFolder } from './go/wrapper';
import { storedAgent, withAgent } from './java';

export type Environment = Record<string, string | undefined>;

/** Windows spells it as it likes, and a second spelling would hide the first. */
export function pathVariable(environment: Environment): string {
  const spelled = Object.keys(environment).findLast((name) => name.toUpperCase() === 'PATH');
  return (process.platform === 'win32' && spelled) || 'PATH';
}

/** The variables to change, so that an operator that is built and run with them has the Go probe. */
export async function goEnvironment(inherited: Environment): Promise<Record<string, string>> {
  const name = pathVariable(inherited);
  const folders = inherited[name] ?? '';
  const wrapper = await goWrapperFolder(folders);
  return { CACHEGLASS_ENABLE: '1', ...(wrapper && { [name]: `${wrapper}${path.delimiter}${folders}` }) };
}

/** The same for an operator in either language. */
export async function probeEnvironment(inherited: Environment): Promise<Record<string, string>> {
  const JAVA_TOOL_OPTIONS = withAgent(inherited.JAVA_TOOL_OPTIONS ?? '', await storedAgent());
  return { JAVA_TOOL_OPTIONS, ...(await goEnvironment(inherited)) };
}
