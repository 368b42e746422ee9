import type { Build } from '../../model/build';
import type { Finding } from '../../model/finding';
import { mixedClientVersions } from './mixed-client-versions';
import { unmergedServiceFiles } from './unmerged-service-files';

export function checkBuild(build: Build): Finding[] {
  return [...mixedClientVersions(build), ...unmergedServiceFiles(build)];
}
