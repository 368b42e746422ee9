import * as z from 'zod';
import type { ProcessFacts, ProcessTable } from './process-facts';
import { run } from './run';

const Rows = z.array(
  z.object({
    pid: z.number(),
    executable: z.string().nullish(),
    command: z.string().nullish(),
    jvmLibrary: z.string().nullish(),
  }),
);

export const windowsProcesses: ProcessTable = {
  jvms: () => query("Name = 'java.exe' OR Name = 'javaw.exe'"),
  inspect: async (pid) => (await query(`ProcessId = ${Math.trunc(pid)}`))[0],
};

async function query(filter: string): Promise<ProcessFacts[]> {
  const script = `
    [Console]::OutputEncoding = New-Object Text.UTF8Encoding $false
    ConvertTo-Json -InputObject @(Get-CimInstance Win32_Process -Filter "${filter}" | ForEach-Object {
      $modules = (Get-Process -Id $_.ProcessId -ErrorAction SilentlyContinue).Modules
      $jvm = $modules | Where-Object ModuleName -eq 'jvm.dll' | Select-Object -First 1
      @{ pid = $_.ProcessId; executable = $_.ExecutablePath; command = $_.CommandLine; jvmLibrary = $jvm.FileName }
    })`;
  const encoded = Buffer.from(script, 'utf16le').toString('base64');
  const { ended, stdout, stderr } = await run('powershell.exe', [
    '-NoProfile',
    '-NonInteractive',
    '-EncodedCommand',
    encoded,
  ]);
  if (ended !== 'well') throw new Error(`PowerShell could not list the processes. ${stderr}`.trim());
  return readProcesses(stdout);
}

export function readProcesses(json: string): ProcessFacts[] {
  return Rows.parse(JSON.parse(json)).map(({ pid, executable, command, jvmLibrary }) => ({
    pid,
    executable: executable ?? undefined,
    args: (command?.match(/(?:"[^"]*"|[^\s"])+/g) ?? []).map((word) => word.replaceAll('"', '')),
    jvmLibrary: jvmLibrary ?? undefined,
    openFiles: [],
    environment: {},
    // Windows keeps the command line of another user's process to itself.
    apart: command ? undefined : 'user',
  }));
}
