import { command, inPalette, inTitle, onRow } from '../core/menus';

export const manifest = {
  contributes: {
    views: {
      cacheglass: [
        { id: 'cacheglass.operators', name: 'Operators', initialSize: 30, icon: 'media/sidebar.svg' },
      ],
    },
    viewsWelcome: [
      {
        view: 'cacheglass.operators',
        when: 'isWorkspaceTrusted',
        contents: [
          'See what is wrong inside a running operator, and on which line.',
          '[Attach to Operator](command:cacheglass.attach)',
          'A Java operator can be attached to as it runs. Start a Go operator, or a test suite, in an [operator terminal](command:cacheglass.openOperatorTerminal).',
          'No operator at hand? [Explore an example](command:cacheglass.openExampleRecording), [open a recording](command:cacheglass.openRecording) or [diagnose a log](command:cacheglass.diagnoseLog).',
          'New here? Take the [walkthrough](command:cacheglass.openWalkthrough), or read the [manual](command:cacheglass.openManual).',
        ].join('\n'),
      },
      {
        view: 'cacheglass.operators',
        when: '!isWorkspaceTrusted',
        contents:
          'In Restricted Mode, Cacheglass only checks source code.\n[Manage Workspace Trust](command:workbench.trust.manage)',
      },
    ],
    commands: [
      command('filter', 'Filter by Name or Label…', 'filter'),
      command('clearFilter', 'Clear Filter', 'filter-filled'),
      command('goToCode', 'Go to Code', 'code'),
    ],
    menus: {
      commandPalette: [
        inPalette('filter'),
        inPalette('clearFilter', 'cacheglass.filtered'),
        inPalette('goToCode'),
      ],
      'view/title': [
        inTitle('filter', 'navigation@3', 'cacheglass.attached && !cacheglass.filtered'),
        inTitle('clearFilter', 'navigation@3', 'cacheglass.filtered'),
      ],
      'view/item/context': [
        onRow('goToCode', 'inline@3', 'code', 'controller|source|node|finding'),
        onRow('goToCode', '0_open@2', 'code'),
      ],
    },
  },
};
