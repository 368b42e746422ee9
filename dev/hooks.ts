import * as path from 'node:path';
import { temporaryFolder } from './processes';
import { cacheDir } from './tools';

// No test may see the user's cluster or operators.
const home = temporaryFolder('home');
process.env.KUBECONFIG = path.join(home, 'no-kubeconfig');
process.env.CACHEGLASS_DISCOVERY_DIR = path.join(home, 'operators');
delete process.env.KUBERNETES_SERVICE_HOST;
// What `cacheglass run` stores goes with the tests' other build products.
process.env.CACHEGLASS_CACHE = cacheDir;
