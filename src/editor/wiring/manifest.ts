export const manifest = {
  contributes: {
    views: {
      cacheglass: [
        {
          id: 'cacheglass.wiring',
          name: 'Wiring in Source',
          icon: 'media/sidebar.svg',
          when: '!cacheglass.running',
        },
      ],
    },
    viewsWelcome: [
      {
        view: 'cacheglass.wiring',
        contents: 'No JOSDK or controller-runtime controller was found in this workspace.',
      },
    ],
  },
};
