import * as path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import * as vscode from 'vscode';
import type { LoginPrompt } from '../../cluster';
import { inert } from './text';

/** A plugin that has a token at hand is done by then, and is not worth a notification. */
const QUIET_MS = 1500;
const SHOWN_CHARACTERS = 800;

/** Shows a credential plugin in a notification that has what it prints and a Cancel button. */
export const notificationPrompt: LoginPrompt = {
  interactive: false,
  open({ context, command }, cancel) {
    let printed = '';
    let progress: vscode.Progress<{ message: string }> | undefined;
    let finish: (() => void) | undefined;
    let state: 'quiet' | 'shown' | 'closed' = 'quiet';
    const update = () => progress?.report({ message: withLinks(printed) });
    const show = () => {
      if (state !== 'quiet') return;
      state = 'shown';
      const done = new Promise<void>((resolve) => (finish = resolve));
      const title = inert(`Logging in to ${context} with ${path.basename(command)}`);
      const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
      void vscode.window.withProgress(options, (given, token) => {
        token.onCancellationRequested(cancel);
        progress = given;
        update();
        return done;
      });
    };
    const timer = setTimeout(show, QUIET_MS);
    return {
      print(text) {
        printed = (printed + text).slice(-4 * SHOWN_CHARACTERS);
        show();
        update();
      },
      close(failure) {
        state = 'closed';
        clearTimeout(timer);
        progress = undefined;
        finish?.();
        // The error leaves out what the plugin printed, which is usually the reason.
        if (failure && printed.trim())
          void vscode.window.showWarningMessage(
            `${inert(failure.message)} It printed: ${withLinks(printed)}`,
          );
      },
    };
  },
};

/** The only links are web addresses, each under its own text, since a login usually asks to open one. */
function withLinks(printed: string): string {
  const text = stripVTControlCharacters(printed).replace(/\s+/g, ' ').trim();
  const shown = text.length > SHOWN_CHARACTERS ? `…${text.slice(-SHOWN_CHARACTERS)}` : text;
  return inert(shown).replace(/https?:\/\/[^\s<>()[\]"']*[^\s<>()[\]"'.,;:]/g, '[$&]($&)');
}
