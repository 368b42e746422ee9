import * as path from 'node:path';
import { temporaryFolder } from './processes';

// No test may see the user's cluster or operators.
const home = temporaryFolder('home');
process.env.KUBECONFIG = path.join(home, 'no-kubeconfig');
process.env.CACHEGLASS_DISCOVERY_DIR = path.join(home, 'operators');
delete process.env.KUBERNETES_SERVICE_HOST;
