import { existsSync } from 'node:fs';
import { agentJar } from '../package-files';

export function agentPath(): string {
  if (!existsSync(agentJar))
    throw new Error(`${agentJar} is missing. Run "npm run build", which needs a JDK and Maven.`);
  return agentJar;
}
