import { attachAndReveal } from '../core/attach';
import type { AttachSection, Host } from '../core/host';
import { live } from '../core/on-demand';
import { dotted, duration } from '../core/text';

export function localSection(host: Host): AttachSection {
  return {
    title: 'On this machine',
    order: 0,
    entries: async () => {
      const { discover, localTarget } = await live();
      return (await discover()).map((announcement) => ({
        label: announcement.name,
        icon: 'pulse',
        description: dotted(
          `pid ${announcement.pid}`,
          `started ${duration(Date.now() - announcement.startedAt)} ago`,
          host.sessions.running.some(({ info }) => info.instance === announcement.instance) && 'attached',
        ),
        detail: announcement.cwd,
        run: () => attachAndReveal(host, localTarget(announcement)),
      }));
    },
  };
}
