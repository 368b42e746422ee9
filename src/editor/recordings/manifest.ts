import { command, inPalette, inTitle, onRow } from '../core/menus';

const steps = ['previousMoment', 'goToMoment', 'nextMoment'];

function walkthroughStep(
  id: string,
  title: string,
  text: string,
  button: string,
  commandName: string,
): object {
  return {
    id,
    title,
    description: `${text}\n[${button}](command:cacheglass.${commandName})`,
    media: { markdown: `media/walkthrough/${id}.md` },
    completionEvents: [`onCommand:cacheglass.${commandName}`],
  };
}

export const manifest = {
  contributes: {
    commands: [
      command('saveRecording', 'Save Recording…', 'save'),
      command('openRecording', 'Open Recording…', 'folder-opened'),
      command('openExampleRecording', 'Open Example Recording'),
      command('openWalkthrough', 'Open Walkthrough'),
      command('previousMoment', 'Step Back in Recording', 'chevron-left'),
      command('nextMoment', 'Step Forward in Recording', 'chevron-right'),
      command('goToMoment', 'Go to Moment in Recording…', 'watch'),
      command('copyReport', 'Copy Report', 'copy'),
    ],
    customEditors: [
      {
        viewType: 'cacheglass.recording',
        displayName: 'Cacheglass Recording',
        selector: [{ filenamePattern: '*.cacheglass' }],
      },
    ],
    menus: {
      commandPalette: [
        inPalette('openRecording', 'isWorkspaceTrusted'),
        inPalette('openExampleRecording', 'isWorkspaceTrusted'),
        inPalette('saveRecording'),
        inPalette('copyReport'),
        ...steps.map((name) => inPalette(name, 'cacheglass.recording')),
      ],
      'view/title': [
        inTitle('openRecording', '2_history@1', 'isWorkspaceTrusted'),
        ...steps.map((name, index) => ({
          command: `cacheglass.${name}`,
          when: 'view == cacheglass.timeline && cacheglass.timelineIsRecording',
          group: `navigation@${index + 1}`,
        })),
      ],
      'view/item/context': [
        onRow('saveRecording', '2_history@3', 'operator'),
        onRow('copyReport', '2_history@4', 'operator'),
        ...steps.map((name, index) => onRow(name, `2_history@${index + 5}`, 'operator', 'recording')),
      ],
    },
    walkthroughs: [
      {
        id: 'cacheglass.start',
        title: 'Get Started with Cacheglass',
        description: 'Look inside a recorded operator, then inside your own.',
        steps: [
          walkthroughStep(
            'example',
            'Explore a recorded operator',
            'It needs no cluster and no Java. Read what Cacheglass found, and open a primary.',
            'Open Example Recording',
            'openExampleRecording',
          ),
          walkthroughStep(
            'attach',
            'Attach to your operator',
            'On this machine, or in a pod.',
            'Attach to Operator',
            'attach',
          ),
          walkthroughStep(
            'log',
            'Diagnose a log',
            'When a log is all you have, open it or copy it.',
            'Diagnose Log',
            'diagnoseLog',
          ),
        ],
      },
    ],
  },
};
