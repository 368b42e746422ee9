import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { sharedCluster } from '../../../dev/cluster';
import { controlPlanePrograms } from '../../../dev/control-plane-programs';
import { packageExtension } from '../../../dev/editor-server';
import { temporaryFolder } from '../../../dev/processes';
import { findProgram, run } from '../../../dev/tools';
import { packageFile } from '../../../src/package-files';
import { Workbench } from '../../bed/editor-workbench';
import { GO_BUILD_TIMEOUT } from '../../bed/go';
import { goPath, untouchedProject } from '../../bed/run';

describe('an untouched Go project, with Cacheglass installed', function () {
  this.timeout(GO_BUILD_TIMEOUT);

  it('is built with the probe by the command line from the tarball', async () => {
    const folder = temporaryFolder("Jo's tools");
    const pack = ['pack', '--silent', '--ignore-scripts', '--pack-destination', folder];
    const tarball = (await run(findProgram('npm')!, pack, { cwd: packageFile() })).trim().split('\n').at(-1)!;
    await run('tar', ['-xf', tarball], { cwd: folder });
    const cli = path.join(folder, 'package', 'dist', 'cli.js');
    const script = 'go build -ldflags="-s -w" -o stamps ./cmd && go version -m stamps';
    const options = { cwd: untouchedProject(), env: await goPath() };
    assert.match(
      await run(cli, ['run', '--', 'sh', '-c', script], options),
      /cacheglass\.internal\/ctrlprobe/,
    );
  });

  it('appears in the sidebar from an Operator Terminal whose profile puts Go first', async () => {
    const { api, kubeconfig } = await sharedCluster();
    const [namespace, home, { PATH }] = [
      await api.namespace('run'),
      temporaryFolder('profile'),
      await goPath(),
    ];
    const goEnvironment = await run('go', ['env', 'GOCACHE', 'GOPATH'], { env: { PATH } });
    const [GOCACHE, GOPATH] = goEnvironment.split('\n');
    writeFileSync(path.join(home, '.bashrc'), `export PATH='${PATH}'\n`);
    const env = { HOME: home, GOCACHE, GOPATH, PATH, KUBECONFIG: kubeconfig };
    const ui = await Workbench.open(untouchedProject(), {
      vsix: await packageExtension(),
      settings: {
        'cacheglass.kubeconfig': kubeconfig,
        'terminal.integrated.defaultProfile.linux': 'bash',
        'terminal.integrated.env.linux': env,
      },
    });
    try {
      await ui.openSidebar();
      await ui.command('Cacheglass: Open Operator Terminal');
      await ui.page.locator('.terminal-wrapper.active .xterm').click();
      await ui.page.keyboard.type(`go run ./cmd -namespace=${namespace}\n`);
      await ui.row('stamps', /live · controller-runtime/).waitFor({ timeout: 300_000 });
    } finally {
      await ui.screenshots('go-terminal');
      await ui.close();
    }
  });

  it('opens a failing envtest suite at its fault, after it has ended in an Operator Terminal', async () => {
    const { etcd, apiserver } = await controlPlanePrograms();
    const env = {
      ...(await goPath()),
      TEST_ASSET_ETCD: etcd,
      TEST_ASSET_KUBE_APISERVER: apiserver,
      FAILING_SPECS: '1',
    };
    const ui = await Workbench.open(untouchedProject(), {
      vsix: await packageExtension(),
      settings: { 'terminal.integrated.env.linux': env },
    });
    try {
      await ui.openSidebar();
      await ui.command('Cacheglass: Open Operator Terminal');
      await ui.page.locator('.terminal-wrapper.active .xterm').click();
      await ui.page.keyboard.type('go test -vet=off -count=1 ./internal/...\n');
      await ui.page
        .locator('.notification-toast')
        .getByRole('button', { name: 'Open Recording' })
        .click({ timeout: 600_000 });
      await ui.row('controller.test', /recorded/).waitFor();
      await ui.row('Reconcile failing', 'default/loud').waitFor();
      await ui.row('1 failing').waitFor();
      await ui.row('default/loud', /422/).waitFor();
    } finally {
      await ui.screenshots('go-recent-run');
      await ui.close();
    }
  });
});
