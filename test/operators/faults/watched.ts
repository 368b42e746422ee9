import assert from 'node:assert/strict';
import { attach, type Target } from '../../../src/live';
import { eventually } from '../../../dev/eventually';
import { Sidebar } from '../../bed/sidebar';
import { Bench, type Subject } from '../../conformance';

export const portOf = ({ url }: { url: string }): number => Number(new URL(url).port);

/** A sample operator, and a sidebar that is attached to it with the editor's own timing. */
export class Watched extends Bench {
  sidebar!: Sidebar;
  private round = 0;

  async watch(subject: Subject, target: Target): Promise<void> {
    await this.open(subject);
    this.sidebar = new Sidebar(await attach(target));
    await this.recovers();
  }

  /** Carries on with a new process of the operator. The sidebar has to find it by itself. */
  async replace(subject: Subject): Promise<void> {
    this.client.close();
    await this.open(subject);
  }

  async shownMaps(): Promise<string[]> {
    const path = [this.controller, 'Caches', 'ConfigMap', 'Objects', this.subject.namespace];
    return (await this.sidebar.rows(...path)).map(({ label, description }) => `${label} ${description}`);
  }

  says(words: RegExp): Promise<void> {
    return eventually(async () => assert.match(await this.sidebar.heading(), words));
  }

  /** A change that only a working operator follows, and that the sidebar has to catch up with. */
  keepsReconciling(): Promise<void> {
    return this.reconciles('witness', `round ${++this.round}`);
  }

  /** The operator reconciles, and the sidebar is live and equals the API server, as a quiet operator's store does. */
  async recovers(): Promise<void> {
    await this.keepsReconciling();
    await this.says(/^live\n/);
    await eventually(async () => {
      const stored = await this.api.list('v1', 'ConfigMap', this.subject.namespace);
      assert.deepEqual(
        await this.shownMaps(),
        stored.map(({ metadata }) => `${metadata.name} version ${metadata.resourceVersion}`),
      );
    });
  }

  async close(): Promise<void> {
    this.sidebar?.session.close();
    this.client?.close();
    await this.subject?.operator.stop();
  }
}
