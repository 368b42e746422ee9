// These parts build the protocol's schemas as they load, which takes longer than all the rest of activation.
// So the editor imports only their types, and gets their values here.

export function live(): Promise<typeof import('../../live')> {
  return import('../../live');
}

export function jvm(): Promise<typeof import('../../live/jvm')> {
  return import('../../live/jvm');
}

export function pods(): Promise<typeof import('../../cluster/pods')> {
  return import('../../cluster/pods');
}
