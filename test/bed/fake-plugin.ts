import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { temporaryFolder } from '../../dev/processes';

/** A fake credential plugin: a shell script that notes each run, does what a test says, and prints a status. */
export class FakePlugin {
  readonly command: string;

  constructor(status: object, script = '', folder = temporaryFolder('plugin')) {
    this.command = path.join(folder, 'login');
    this.behave(status, script);
  }

  behave(status: object, script = ''): void {
    const answer = { kind: 'ExecCredential', apiVersion: 'client.authentication.k8s.io/v1', status };
    writeFileSync(`${this.command}.json`, JSON.stringify(answer));
    const lines = ['#!/bin/sh', 'printf "%s %s\\n" $$ "$KUBERNETES_EXEC_INFO" >> "$0.runs"', script];
    writeFileSync(this.command, [...lines, 'cat "$0.json"\n'].join('\n'), { mode: 0o755 });
  }

  /** The user of a kubeconfig. */
  user(more: object = {}): object {
    const { command } = this;
    return {
      exec: {
        apiVersion: 'client.authentication.k8s.io/v1',
        interactiveMode: 'IfAvailable',
        command,
        ...more,
      },
    };
  }

  get runs(): { pid: number; info: unknown }[] {
    const file = `${this.command}.runs`;
    const lines = existsSync(file) ? readFileSync(file, 'utf8').matchAll(/^(\d+) (.+)$/gm) : [];
    return Array.from(lines, ([, pid, info]) => ({ pid: Number(pid), info: JSON.parse(info!) }));
  }

  get running(): boolean {
    return this.runs.some(({ pid }) => {
      try {
        return process.kill(pid, 0);
      } catch {
        return false;
      }
    });
  }
}
