import { command, inPalette, inTitle, onRow } from '../core/menus';

const running = 'cacheglass.running && !cacheglass.paused';

export const manifest = {
  capabilities: { untrustedWorkspaces: { restrictedConfigurations: ['cacheglass.autoAttach'] } },
  contributes: {
    commands: [
      command('attach', 'Attach to Operator', 'plug'),
      command('attachToUrl', 'Attach to URL…'),
      command('detach', 'Detach', 'debug-disconnect'),
      command('pause', 'Pause Updates', 'debug-pause'),
      command('resume', 'Resume Updates', 'debug-continue'),
      command('pauseOperator', 'Pause Updates of This Operator', 'debug-pause'),
      command('resumeOperator', 'Resume Updates of This Operator', 'debug-continue'),
      command('copyAgentArgument', "Copy the Agent's JVM Argument"),
    ],
    menus: {
      // Attach to Operator is the way in, so it is always there. In Restricted Mode it asks for trust.
      commandPalette: [
        ...['attachToUrl', 'copyAgentArgument'].map((name) => inPalette(name, 'isWorkspaceTrusted')),
        inPalette('detach'),
        inPalette('pauseOperator', 'false'),
        inPalette('resumeOperator', 'false'),
        inPalette('pause', running),
        inPalette('resume', 'cacheglass.paused'),
      ],
      'view/title': [
        inTitle('attach', 'navigation@1', 'isWorkspaceTrusted'),
        inTitle('pause', 'navigation@4', running),
        inTitle('resume', 'navigation@4', 'cacheglass.paused'),
        inTitle('copyAgentArgument', '9_setup@1', 'isWorkspaceTrusted'),
        inTitle('showOutput', '9_setup@2', 'isWorkspaceTrusted'),
      ],
      'view/item/context': [
        onRow('resumeOperator', 'inline@1', 'operator', 'paused'),
        onRow('detach', 'inline@9', 'operator'),
        onRow('pauseOperator', '9_session@1', 'operator', 'live'),
        onRow('resumeOperator', '9_session@1', 'operator', 'paused'),
        onRow('detach', '9_session@2', 'operator'),
      ],
    },
    configuration: {
      properties: {
        'cacheglass.autoAttach': {
          type: 'boolean',
          default: false,
          description: 'Attach to each operator that starts with a probe in a folder of this workspace.',
        },
      },
    },
  },
};
