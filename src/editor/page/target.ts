import type { Session } from '../../live/session';
import type { ControllerWiring } from '../../model/wiring';
import type { ReconcileEntry } from '../../protocol/history';
import type { RunKind } from '../../protocol/primaries';
import type { Controller } from '../../protocol/state';
import type { Page } from '../../webview/page';
import type { Host } from '../core/host';

/** What the page was asked to show. It outlives a session, so that attaching and detaching keep the controller. */
export interface Target {
  name?: string;
  className?: string;
  sessionId?: string;
  /** Draw from source even though the controller is running. */
  preferSource?: boolean;
  /** Its id when running, and its number in the source. */
  workflow?: string;
  primary?: string;
  /** Without it, the kind that ran last. */
  kind?: RunKind;
  /** An earlier run, kept whole because the operator's history moves on. */
  run?: ReconcileEntry;
  /** Lists the runs before this sequence number, rather than the latest. */
  before?: number;
  /** When it was asked for from outside the page. Each time, the page starts at its top. */
  askedAt?: number;
  /** The run was chosen elsewhere, and is to be scrolled to. */
  reveal?: boolean;
  /** The node whose details are open. */
  node?: string;
  allSecondaries?: boolean;
  /** Puts the answer to a question at the head of the page. */
  answer?: (page: Page) => Promise<Page>;
}

export interface Running {
  session: Session;
  controller: Controller;
}

export function runningTarget({ session, controller }: Running): Target {
  return { sessionId: session.id, name: controller.name, className: controller.code?.className };
}

export function runningControllers(host: Host): Running[] {
  return host.sessions.all.flatMap((session) =>
    session.state.controllers.map((controller) => ({ session, controller })),
  );
}

export function findRunning(host: Host, target: Target): Running | undefined {
  if (target.preferSource) return undefined;
  // Another operator's primary of the same name is another object.
  if (target.primary !== undefined) {
    const session = host.sessions.following(target.sessionId ?? '');
    const controller = session?.state.controllers.find(({ name }) => name === target.name);
    return session && controller && { session, controller };
  }
  // A running operator comes before a recording of it.
  const all = runningControllers(host).sort((a, b) => Number(isRecording(a)) - Number(isRecording(b)));
  return (
    all.find(
      ({ session, controller }) => session.id === target.sessionId && controller.name === target.name,
    ) ?? all.find(({ controller }) => isTarget(target, controller.name, controller.code?.className))
  );
}

export async function declaredControllers(host: Host): Promise<ControllerWiring[]> {
  return (await host.sourceCode.current?.wiring())?.controllers ?? [];
}

export async function findDeclared(host: Host, target: Target): Promise<ControllerWiring | undefined> {
  return (await declaredControllers(host)).find(({ name, className }) => isTarget(target, name, className));
}

function isRecording({ session }: Running): boolean {
  return session.status.kind === 'recording';
}

function isTarget(target: Target, name: string | undefined, className: string | undefined): boolean {
  if (name !== undefined && name === target.name) return true;
  return className !== undefined && className === target.className;
}
