import * as vscode from 'vscode';
import { goEnvironment } from '../../launch/environment';
import { storedAgent, withAgent } from '../../launch/java';
import type { Host } from '../core/host';
import type { Launched } from './launched';

interface Launch extends vscode.DebugConfiguration {
  cacheglass?: unknown;
  vmArgs?: string | string[];
  env?: Record<string, string>;
}

/** What each debugger needs in order to start an operator with the probe. */
const additions: Record<string, (launch: Launch) => Promise<Partial<Launch>>> = {
  java: async ({ vmArgs = '' }) => ({ vmArgs: withAgent(vmArgs, await storedAgent()) }),
  // Delve builds the program with the `go` that it finds in this environment.
  go: async ({ env }) => ({ env: await goEnvironment({ ...process.env, ...env }) }),
};

/** Gives meaning to `"cacheglass": true` in a launch configuration. */
export function registerLaunchConfiguration(host: Host, launched: Launched): void {
  for (const [type, addition] of Object.entries(additions)) {
    const resolve = async (_folder: unknown, launch: Launch): Promise<Launch> => {
      if (launch.cacheglass !== true || launch.request !== 'launch') return launch;
      const added = await addition(launch);
      return { ...launch, ...added, env: { ...launch.env, ...added.env, ...(await launched.environment()) } };
    };
    // The Java debugger reads vmArgs in the later step, so the agent goes in before. A PATH is known only by then.
    const step =
      type === 'java' ? 'resolveDebugConfiguration' : 'resolveDebugConfigurationWithSubstitutedVariables';
    host.own(vscode.debug.registerDebugConfigurationProvider(type, { [step]: resolve }));
  }
}
