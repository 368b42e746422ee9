import type { Host } from '../core/host';
import { ClusterSessions } from './cluster-sessions';
import { registerLaunchConfiguration } from './launch-configuration';
import { Launched } from './launched';
import { registerPluginConsent } from './plugin-consent';
import { registerPodWizard } from './pod-wizard';
import { registerProcesses } from './processes';
import { registerSavedTargets } from './saved-targets';
import { registerTerminal } from './terminal';

/** The ways to an operator that has not announced itself on this machine. */
export function register(host: Host): void {
  const launched = host.own(new Launched(host));
  const cluster = host.own(new ClusterSessions(host));
  registerPluginConsent(host);
  registerProcesses(host);
  registerTerminal(host, launched);
  registerLaunchConfiguration(host, launched);
  registerPodWizard(host, cluster);
  registerSavedTargets(host, cluster);
}
