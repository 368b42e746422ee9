import { CONFIG_FILE } from '../../check/config-names';
import { command } from '../core/menus';

export const manifest = {
  activationEvents: [
    'onLanguage:java',
    'onLanguage:go',
    `workspaceContains:${CONFIG_FILE}`,
    'workspaceContains:config/rbac/role.yaml',
    'workspaceContains:**/*Reconciler.java',
  ],
  contributes: {
    commands: [
      command('openManual', 'Open Manual'),
      command('openRulePage', 'Open Rule Page'),
      command('restartLanguageServer', 'Restart Language Server'),
    ],
    configuration: {
      properties: {
        'cacheglass.codeLens.enabled': {
          type: 'boolean',
          default: true,
          description:
            'While attached, show live counts above the code, the lines on which runs are stuck or fail, and what an edited selector would change.',
        },
      },
    },
    languages: [{ id: 'jsonc', filenames: [CONFIG_FILE] }],
    jsonValidation: [{ fileMatch: CONFIG_FILE, url: './schemas/config.schema.json' }],
    grammars: [
      { scopeName: 'source.kubernetes-selector', path: './syntaxes/selector.tmLanguage.json' },
      {
        scopeName: 'cacheglass.selector.java',
        path: './syntaxes/selector-in-java.tmLanguage.json',
        injectTo: ['source.java'],
      },
      {
        scopeName: 'cacheglass.selector.go',
        path: './syntaxes/selector-in-go.tmLanguage.json',
        injectTo: ['source.go'],
      },
    ],
  },
};
