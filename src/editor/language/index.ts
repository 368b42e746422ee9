import * as vscode from 'vscode';
import type { Host } from '../core/host';
import { CoverageStatus } from './coverage-status';
import { Lenses } from './lenses';
import { LanguageServer } from './language-server';
import { OutsideProblems } from './outside-problems';
import { keepFindingsPlaced } from './placement';
import { openManual, openRulePage } from './rule-pages';
import { addMatchCounts } from './selector-hover';
import { showSelectorImpact } from './selector-lenses';
import { whenOperatorSourceAppears } from './wanted';

export function register(host: Host): { server: LanguageServer; status: CoverageStatus } {
  const server: LanguageServer = host.own(
    new LanguageServer(host.log, (hover, document, position) =>
      addMatchCounts(host, hover, document, position),
    ),
  );
  host.sourceCode.set(server);
  host.own(keepFindingsPlaced(host, server));
  host.own(new OutsideProblems(host));
  const status = host.own(new CoverageStatus());
  server.onDidChangeCoverage((coverage) => status.show(coverage));
  host.own(whenOperatorSourceAppears(() => server.wake()));

  const lenses = host.own(new Lenses(host, server));
  host.own(vscode.languages.registerCodeLensProvider({ scheme: 'file', pattern: '**/*.{java,go}' }, lenses));

  host.command('cacheglass.showSelectorImpact', showSelectorImpact);
  host.command('cacheglass.openManual', openManual, { untrusted: true });
  host.command('cacheglass.openRulePage', openRulePage, { untrusted: true });
  host.command('cacheglass.restartLanguageServer', () => server.restart(), { untrusted: true });
  return { server, status };
}
