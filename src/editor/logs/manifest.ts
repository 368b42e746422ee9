import { command, inPalette } from '../core/menus';

const inLog = 'resourceLangId =~ /^(operator-)?log$/';

export const manifest = {
  contributes: {
    commands: [
      command('diagnoseLog', 'Diagnose Log…', 'search-fuzzy'),
      command('diagnoseSelectedLog', 'Diagnose Selected Log Lines'),
      command('diagnoseLogInClipboard', 'Diagnose Log in Clipboard'),
    ],
    menus: {
      commandPalette: [inPalette('diagnoseSelectedLog', 'editorHasSelection')],
      'editor/title': [
        { command: 'cacheglass.diagnoseLog', when: 'resourceLangId == operator-log', group: 'navigation' },
      ],
      'editor/context': [
        { command: 'cacheglass.diagnoseLog', when: `${inLog} && !editorHasSelection`, group: 'cacheglass' },
        {
          command: 'cacheglass.diagnoseSelectedLog',
          when: `${inLog} && editorHasSelection`,
          group: 'cacheglass',
        },
      ],
      'explorer/context': [{ command: 'cacheglass.diagnoseLog', when: inLog, group: 'cacheglass' }],
    },
    languages: [
      {
        id: 'operator-log',
        aliases: ['Operator Log'],
        filenamePatterns: ['*operator*.log', '*controller*.log'],
      },
    ],
    grammars: [
      {
        language: 'operator-log',
        scopeName: 'text.operator-log',
        path: './syntaxes/operator-log.tmLanguage.json',
      },
    ],
  },
};
