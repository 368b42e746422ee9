import type * as vscode from 'vscode';
import type { Location } from '../../model/location';
import type { Host } from '../core/host';
import { showLocation } from '../core/locations';
import { RowsView } from '../tree/view';
import { wiringRows } from './rows';

/** The view of the controllers that the workspace's source declares, shown while nothing is attached. */
export function register(host: Host): RowsView {
  const view = host.own(
    new RowsView('cacheglass.wiring', async () => {
      const wiring = await host.sourceCode.current?.wiring();
      return wiring ? wiringRows(wiring) : [];
    }),
  );
  let listener: vscode.Disposable | undefined;
  const follow = (): void => {
    listener?.dispose();
    listener = host.sourceCode.current?.onDidChangeWiring(() => view.refresh());
    view.refresh();
  };
  host.sourceCode.onDidChange(follow);
  follow();
  host.command('cacheglass.openLocation', (location: Location) => showLocation(location), {
    untrusted: true,
  });
  return view;
}
