import type { Severity } from '../../model/finding';
import type { Icon } from './row';

export const good = (name: string): Icon => ({ name, color: 'charts.green' });
/** For an icon with a colour of its own, which would read as a warning. */
export const plain = (name: string): Icon => ({ name, color: 'icon.foreground' });
export const bad = (name: string): Icon => ({ name, color: 'problemsErrorIcon.foreground' });
export const doubtful = (name: string): Icon => ({ name, color: 'problemsWarningIcon.foreground' });
export const dim = (name: string): Icon => ({ name, color: 'disabledForeground' });

export const severityIcons: Record<Severity, Icon> = {
  error: bad('error'),
  warning: doubtful('warning'),
  hint: { name: 'lightbulb' },
};
