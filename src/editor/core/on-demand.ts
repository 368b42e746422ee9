// These parts build the protocol's schemas as they load, which takes longer than all the rest of activation.
// So the editor imports only their types, and gets their values here.
import { nextTurn } from '../../model/turns';

let loadingLive: Promise<typeof import('../../live')> | undefined;

export function live(): Promise<typeof import('../../live')> {
  return (loadingLive ??= loadLive());
}

/** It loads in three parts of about equal cost, so that no turn of the editor's event loop is long. */
async function loadLive(): Promise<typeof import('../../live')> {
  await nextTurn();
  await import('../../protocol/common');
  await nextTurn();
  await import('../../protocol/routes');
  await nextTurn();
  return import('../../live');
}

export function jvm(): Promise<typeof import('../../live/jvm')> {
  return import('../../live/jvm');
}

export function pods(): Promise<typeof import('../../cluster/pods')> {
  return import('../../cluster/pods');
}

export function explain(): Promise<typeof import('../../explain')> {
  return import('../../explain');
}
