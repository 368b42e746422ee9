import type * as vscode from 'vscode';
import type { Session } from '../../live/session';

const KEY = 'operatorsSeen';
const MAX_REMEMBERED = 50;

/** A session's id holds a pid or a pod's name. A tab outlives those, and the window, and has to find the operator again. */
export class Successors {
  constructor(private readonly memory: vscode.Memento) {}

  remember(session: Session): void {
    const identity = identityOf(session);
    if (!identity || this.seen.get(session.id) === identity) return;
    const entries = [...this.seen.set(session.id, identity)].slice(-MAX_REMEMBERED);
    void this.memory.update(KEY, entries);
  }

  /** The one operator of the same name and cluster. Of several replicas, none is taken for another. */
  of(id: string, sessions: Session[]): Session | undefined {
    const identity = this.seen.get(id);
    const same = sessions.filter((session) => identity !== undefined && identityOf(session) === identity);
    const reachable = same.filter(({ status }) => !('reason' in status));
    const candidates = reachable.length > 0 ? reachable : same;
    return candidates.length === 1 ? candidates[0] : undefined;
  }

  private get seen(): Map<string, string> {
    return new Map(this.memory.get<[string, string][]>(KEY, []));
  }
}

function identityOf({ info, state, status }: Session): string | undefined {
  return status.kind === 'recording' ? undefined : JSON.stringify([info.name, state.server]);
}
