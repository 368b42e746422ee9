export const TERMINAL_PROFILE = 'cacheglass.operatorTerminal';
export const TERMINAL_NAME = 'Operator Terminal';

const command = (name: string, title: string) => ({
  command: `cacheglass.${name}`,
  title,
  category: 'Cacheglass',
  enablement: 'isWorkspaceTrusted',
});

const text = (description: string) => ({ type: 'string', description });
const inCluster = {
  namespace: text("The namespace that the operator runs in. Without it, the context's own."),
  context: text('A context of your kubeconfig. Without it, the current one.'),
  port: {
    type: 'integer',
    minimum: 1,
    maximum: 65535,
    description: "The probe's port, if the pod names none.",
  },
};
const target = (key: string, description: string, more = {}) => ({
  type: 'object',
  required: [key],
  additionalProperties: false,
  properties: { name: text('What the picker calls it.'), [key]: text(description), ...more },
});

export const manifest = {
  activationEvents: ['onDebugResolve:java'],
  capabilities: { untrustedWorkspaces: { restrictedConfigurations: ['cacheglass.targets'] } },
  contributes: {
    commands: [
      command('attachToProcess', 'Attach to Process…'),
      command('attachToPod', 'Attach to Pod or Deployment…'),
      command('openOperatorTerminal', 'Open Operator Terminal'),
      command('generateDeploymentPatch', 'Generate Deployment Patch…'),
      command('saveTarget', 'Save Target in Workspace'),
      command('stopProbe', 'Stop Probe'),
    ],
    menus: {
      commandPalette: ['saveTarget', 'stopProbe'].map((name) => ({
        command: `cacheglass.${name}`,
        when: 'cacheglass.attached',
      })),
      'view/item/context': ['saveTarget', 'stopProbe'].map((name) => ({
        command: `cacheglass.${name}`,
        when: 'view == cacheglass.operators && viewItem =~ /\\boperator\\b/ && !(viewItem =~ /\\brecording\\b/)',
        group: '3_attach',
      })),
    },
    terminal: { profiles: [{ id: TERMINAL_PROFILE, title: TERMINAL_NAME, icon: 'eye' }] },
    // Merged into the Java debugger's own schema, which would otherwise mark the property as a mistake.
    debuggers: [
      {
        type: 'java',
        configurationAttributes: {
          launch: {
            properties: {
              cacheglass: {
                type: 'boolean',
                default: true,
                description: 'Start with the Cacheglass agent, and attach to the operator.',
              },
            },
          },
        },
      },
    ],
    configuration: {
      properties: {
        'cacheglass.targets': {
          type: 'array',
          default: [],
          markdownDescription: 'Operators that **Attach to Operator** offers. Tokens are never kept here.',
          items: {
            anyOf: [
              target('deployment', 'Every replica of this deployment.', inCluster),
              target('pod', 'This pod.', inCluster),
              target('url', "A probe's address."),
            ],
          },
        },
      },
    },
  },
};
