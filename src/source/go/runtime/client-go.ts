import type { ClientLibrary } from '../../../model/wiring';
import type { GoMod } from '../project/go-mod';

/** What an old controller-runtime brings, for a `go.mod` from before indirect requirements were listed. */
const clientOfRuntime = new Map(
  Object.entries({
    'v0.6.0': 'v0.18.2',
    'v0.6.1': 'v0.18.4',
    'v0.6.2': 'v0.18.6',
    'v0.6.3': 'v0.18.6',
    'v0.6.4': 'v0.18.6',
    'v0.6.5': 'v0.18.6',
  }),
);

/** The first patch release of each minor version that relists after "Too large resource version". */
const recovering = new Map(Object.entries({ 'v0.17': 'v0.17.1', 'v0.18': 'v0.18.9', 'v0.19': 'v0.19.1' }));

export function readClientGo({ requirements }: GoMod): ClientLibrary | undefined {
  if (!requirements.has('k8s.io/client-go')) {
    const runtime = requirements.get('sigs.k8s.io/controller-runtime');
    const version = clientOfRuntime.get(runtime?.version ?? '');
    return runtime && version ? { name: 'client-go', version, location: runtime.location } : undefined;
  }
  const client = requirements.get('k8s.io/client-go');
  const target = recovering.get(client?.version.replace(/\.\d+$/, '') ?? '');
  if (!client || !target) return client && { name: 'client-go', ...client };
  // The k8s.io modules of one release belong together.
  const edits = [...requirements].flatMap(([name, each]) =>
    name.startsWith('k8s.io/') && each?.version === client.version
      ? [{ ...each.location, newText: target }]
      : [],
  );
  return {
    name: 'client-go',
    ...client,
    upgrade: { title: `Require ${target} (then run go mod tidy)`, edits },
  };
}
