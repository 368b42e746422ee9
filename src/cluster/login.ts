import { LoginError, type PluginCall, type PluginCredential, runPlugin } from './plugin-process';

const RETRY_AFTER_MS = 60_000;

interface Run {
  result: Promise<PluginCredential>;
  abandon: AbortController;
  waiters: number;
}

const logins = new Map<string, Login>();

/** Decides when one credential plugin runs. All requests of this process share its answer. */
export class Login {
  private credential: PluginCredential | undefined;
  private run: Run | undefined;
  /** Whatever polls the cluster would otherwise start a failing plugin, and open its login page, again and again. */
  private failure: { error: Error; until: number } | undefined;

  static of({ plugin, exec, cluster }: PluginCall): Login {
    const key = JSON.stringify([plugin.server, exec, cluster]);
    if (!logins.has(key)) logins.set(key, new Login());
    return logins.get(key)!;
  }

  /** `fresh` says that the plugin ran for this call. The plugin is ended when nobody waits for it any more. */
  async get(
    call: PluginCall,
    signal?: AbortSignal,
  ): Promise<{ credential: PluginCredential; fresh: boolean }> {
    signal?.throwIfAborted();
    if (this.credential && Date.now() < this.credential.expiresAt)
      return { credential: this.credential, fresh: false };
    if (!this.run) {
      const refusal = call.prompt.refusal?.(call.plugin);
      if (refusal) throw new LoginError(call.plugin, refusal);
      if (this.failure && Date.now() < this.failure.until) throw this.failure.error;
      this.run = this.start(call);
    }
    return { credential: await join(this.run, signal), fresh: true };
  }

  /** The server answered 401. With an error, even a fresh credential was refused, so the next would be too. */
  refused(credential: PluginCredential, error?: Error): void {
    if (this.credential === credential) this.credential = undefined;
    if (error) this.failure = { error, until: Date.now() + RETRY_AFTER_MS };
  }

  /** The user asks for the cluster, so a plugin that failed or was cancelled may run again at once. */
  allowRetry(): void {
    this.failure = undefined;
  }

  private start(call: PluginCall): Run {
    const abandon = new AbortController();
    const result = runPlugin(call, abandon.signal)
      .then(
        (credential) => {
          this.failure = undefined;
          return (this.credential = credential);
        },
        (error: Error) => {
          const declined = error instanceof LoginError && error.declined;
          if (!abandon.signal.aborted)
            this.failure = { error, until: declined ? Infinity : Date.now() + RETRY_AFTER_MS };
          throw error;
        },
      )
      .finally(() => (this.run = undefined));
    return { result, abandon, waiters: 0 };
  }
}

function join(run: Run, signal?: AbortSignal): Promise<PluginCredential> {
  run.waiters++;
  return new Promise((resolve, reject) => {
    const leave = () => {
      if (--run.waiters === 0) run.abandon.abort();
      reject(signal!.reason as Error);
    };
    signal?.addEventListener('abort', leave);
    void run.result.then(resolve, reject).finally(() => signal?.removeEventListener('abort', leave));
  });
}
