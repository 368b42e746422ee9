export const manifest = {
  capabilities: {
    untrustedWorkspaces: {
      supported: 'limited',
      description: 'In Restricted Mode, Cacheglass checks source code but does not attach to operators.',
    },
    virtualWorkspaces: false,
  },
  contributes: {
    viewsContainers: { activitybar: [{ id: 'cacheglass', title: 'Cacheglass', icon: 'media/sidebar.svg' }] },
    configuration: { title: 'Cacheglass' },
    commands: [{ command: 'cacheglass.showOutput', title: 'Show Output', category: 'Cacheglass' }],
  },
};
