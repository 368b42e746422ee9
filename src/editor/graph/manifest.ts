import { command, onRow } from '../core/menus';

export const manifest = {
  contributes: {
    commands: [
      command('showWorkflowGraph', 'Show Workflow Graph', 'type-hierarchy-sub'),
      command('copyWorkflowAsMermaid', 'Copy Workflow Graph as Mermaid'),
    ],
    menus: {
      'view/item/context': [
        onRow('showWorkflowGraph', 'inline@5', 'workflows'),
        onRow('showWorkflowGraph', '2_history@1', 'workflows|node'),
      ],
    },
  },
};
