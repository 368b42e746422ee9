import * as vscode from 'vscode';
import type { Host } from '../core/host';
import { writeAgentCopy } from '../operators/agent-argument';
import { withAgent } from './java-options';
import type { Launched } from './launched';

interface JavaLaunch extends vscode.DebugConfiguration {
  cacheglass?: unknown;
  vmArgs?: string | string[];
  env?: Record<string, string>;
}

/** Gives meaning to `"cacheglass": true` in a Java launch configuration. */
export function registerLaunchConfiguration(host: Host, launched: Launched): void {
  host.own(
    vscode.debug.registerDebugConfigurationProvider('java', {
      // The Java debugger reads vmArgs only in the later step, after variables are substituted.
      async resolveDebugConfiguration(_folder, launch: JavaLaunch) {
        if (launch.cacheglass !== true || launch.request !== 'launch') return launch;
        return {
          ...launch,
          vmArgs: withAgent(launch.vmArgs ?? '', await writeAgentCopy(host)),
          env: { ...launch.env, ...(await launched.environment()) },
        };
      },
    }),
  );
}
