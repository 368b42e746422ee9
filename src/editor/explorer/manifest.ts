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
          'See the caches, indexes and workflows inside a running operator.',
          '[Attach to Operator](command:cacheglass.attach)',
          'A Java operator needs no change to its code. Start it in an [operator terminal](command:cacheglass.openOperatorTerminal), or with [one JVM argument](command:cacheglass.copyAgentArgument).',
          'A Go operator needs one line: [add the probe](command:cacheglass.addGoProbe).',
          'No operator at hand? [Explore an example recording](command:cacheglass.openExampleRecording), [open a recording](command:cacheglass.openRecording) or [diagnose a log](command:cacheglass.diagnoseLog).',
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
