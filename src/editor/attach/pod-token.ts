import type * as vscode from 'vscode';
import { AttachError } from '../../live/errors';
import { ask } from '../core/search';
import { inert } from '../core/text';

/** The token of a pod that does not lead to one, asked for once and kept in the editor's secret storage. */
export class PodToken {
  private typed: string | undefined;
  private mayAsk = true;
  private readonly key: string;

  /** The destination is all that decides where the token goes. A context's name is not part of it: that can be reused. */
  constructor(
    private readonly secrets: vscode.SecretStorage,
    destination: { server?: string; namespace: string; kind: string; name: string; port?: number },
  ) {
    const { server, namespace, kind, name, port } = destination;
    this.key = `pod-token ${JSON.stringify([server, namespace, kind, name, port])}`;
  }

  async get(reason: AttachError): Promise<string | undefined> {
    const known = this.typed ?? (await this.secrets.get(this.key));
    if (known || !this.mayAsk) return known;
    this.mayAsk = false;
    const prompt = inert(`It could not be read: ${reason.problem}`);
    return (this.typed = await ask({ title: "The probe's token", prompt, password: true }));
  }

  /** Runs the first attach. Only that may ask: a reconnect in the background never opens a box. */
  async settle<T>(attach: () => Promise<T>): Promise<T> {
    try {
      const result = await attach();
      if (this.typed) await this.secrets.store(this.key, this.typed);
      return result;
    } catch (error) {
      if (error instanceof AttachError && error.step === 'authenticate') await this.secrets.delete(this.key);
      throw error;
    } finally {
      this.mayAsk = false;
    }
  }
}
