// Adds the probe to one build, through an overlay: files that Go reads in the place of the project's.
// No package of the project is touched, so its coverage stays true, and only what imports the manager is recompiled.
import { readFile } from 'node:fs/promises';
import * as path from 'node:path';
import { packageFile } from '../../package-files';
import { messageOf } from '../../model/errors';
import { store } from '../store';
import { readBuild } from './arguments';
import { HOOKED_PACKAGE, hookedCopy, hookFiles } from './hook';
import { minorOf, OLDEST_RUNTIME, PROBE_PATH, probeSources, RUNTIME } from './probe-sources';
import { type GoProject, readProject, workFileOf } from './project';

export interface GoCall {
  args: string[];
  env: Record<string, string>;
}

interface Overlay {
  /** Contents, by the path that Go knows. */
  files: Record<string, string>;
  env: Record<string, string>;
}

/** The same call when it builds no operator. Throws, with the reason, when it does and cannot have the probe. */
export async function withProbe(args: string[]): Promise<GoCall> {
  const build = readBuild(args);
  const project = build && (await readProject(build));
  // A project that has the core alone registers its informers by itself.
  if (!project || project.ownProbe?.hasAdapter === false) return { args, env: {} };
  const { version } = project.runtime;
  if (minorOf(version) < OLDEST_RUNTIME)
    throw new Error(`it needs controller-runtime 0.${OLDEST_RUNTIME} or later, and this is ${version}.`);

  const { files, env } = await overlayFor(project);
  const theirs = project.flag('overlay');
  const overlay = await writeOverlay(files, theirs && path.resolve(build.folder ?? '', theirs));
  await checkCompiles(project, overlay, env);
  return { args: build.withOverlay(overlay), env };
}

async function overlayFor(project: GoProject): Promise<Overlay> {
  const { settings, runtime, ownProbe, go } = project;
  const hook = await hookFiles(runtime.folder, `${ownProbe?.prefix ?? PROBE_PATH}/ctrlprobe`);
  const modules = ownProbe ? [] : await probeModules(project);
  const files: Overlay['files'] = {};
  const edits: string[] = [];
  if (isInside(settings.GOMODCACHE, runtime.folder)) {
    // Go refuses an overlay of the module cache.
    const key = [runtime.folder, ...Object.values(hook)];
    const copy = await store('controller-runtime', () => hookedCopy(runtime.folder, hook), key);
    edits.push(`-replace=${RUNTIME}@${runtime.required}=${copy}`);
  } else {
    for (const [name, text] of Object.entries(hook)) files[path.join(runtime.folder, name)] = text;
  }
  if (edits.length === 0 && modules.length === 0) return { files, env: {} };

  const edited = (verb: string, file: string) =>
    edits.length > 0 ? go([verb, 'edit', '-print', ...edits, file]) : readFile(file, 'utf8');
  const uses = modules.map(({ folder }) => `\nuse ${JSON.stringify(folder)}\n`).join('');
  const workFile = workFileOf(settings);
  if (workFile) return { files: { ...files, [workFile]: (await edited('work', workFile)) + uses }, env: {} };

  const root = path.dirname(settings.GOMOD);
  if (isInside(path.join(root, 'vendor'), runtime.folder)) {
    // Go checks go.mod against the modules.txt on disk, so the probe cannot be required. It can join a workspace.
    const goMod = await readFile(settings.GOMOD, 'utf8');
    const shared = goMod.match(/^\s*(go\s.*|godebug\s*\([^)]*\)|godebug\s.*)/gm) ?? [];
    files[path.join(root, 'go.work')] = `${shared.join('\n')}\n\nuse .\n${uses}`;
    const list = path.join(root, 'vendor', 'modules.txt');
    files[list] = `## workspace\n${await readFile(list, 'utf8')}`;
    return { files, env: settings.GOWORK === 'off' ? { GOWORK: 'auto' } : {} };
  }

  const modFile = project.flag('modfile') || settings.GOMOD;
  edits.push(...modules.map(({ name, folder }) => `-replace=${name}=${folder}`));
  const requires = modules.map(({ name }) => `\nrequire ${name} v0.0.0 // indirect\n`).join('');
  return { files: { ...files, [modFile]: (await edited('mod', modFile)) + requires }, env: {} };
}

/** They require nothing, so they raise no version. What they import, controller-runtime has brought. */
async function probeModules({ runtime }: GoProject): Promise<{ name: string; folder: string }[]> {
  const goMods = {
    probe: await readFile(packageFile('probes', 'go', 'probe', 'go.mod'), 'utf8'),
    ctrlprobe: `module ${PROBE_PATH}/ctrlprobe\n\ngo ${runtime.goVersion}\n`,
  };
  return Promise.all(
    (['probe', 'ctrlprobe'] as const).map(async (name) => ({
      name: `${PROBE_PATH}/${name}`,
      folder: await store(name, {
        'go.mod': goMods[name],
        ...(await probeSources(name, minorOf(runtime.version))),
      }),
    })),
  );
}

/** Go takes one overlay, so the user's own goes into it. */
async function writeOverlay(files: Overlay['files'], theirs: string | undefined): Promise<string> {
  const { Replace = {} } = JSON.parse(theirs ? await readFile(theirs, 'utf8') : '{}') as {
    Replace?: Record<string, string>;
  };
  for (const [file, text] of Object.entries(files)) {
    if (Object.keys(Replace).some((other) => path.resolve(other) === path.resolve(file)))
      throw new Error(`${theirs} replaces ${file}, which the probe has to as well.`);
    const name = path.basename(file);
    Replace[file] = path.join(await store('file', { [name]: text }), name);
  }
  return path.join(await store('overlay', { 'overlay.json': JSON.stringify({ Replace }) }), 'overlay.json');
}

/** Once for each overlay and way of building. What it compiles, the build then finds in Go's cache. */
async function checkCompiles(project: GoProject, overlay: string, env: Overlay['env']): Promise<void> {
  const { go, flags, settings, runtime } = project;
  const compile = async () => {
    await go(['build', ...flags, `-overlay=${overlay}`, HOOKED_PACKAGE], env);
    return {};
  };
  await store('compiles', compile, [overlay, ...flags, ...Object.values(settings)]).catch(
    (error: unknown) => {
      const said = messageOf(error).split('\n').slice(0, 5).join('\n');
      throw new Error(
        `it does not compile with this project's controller-runtime ${runtime.version}.\n${said}`,
      );
    },
  );
}

function isInside(folder: string, file: string): boolean {
  return file.startsWith(path.join(folder, path.sep));
}
