// The change to controller-runtime that makes manager.New, and so ctrl.NewManager, go through the probe.
import { readdir, readFile } from 'node:fs/promises';
import * as path from 'node:path';
import type { Files } from '../store';
import { RUNTIME } from './probe-sources';

/** It imports all that the hook adds. */
export const HOOKED_PACKAGE = `${RUNTIME}/pkg/controller`;

const MANAGER = 'pkg/manager/manager.go';
const CONSTRUCTOR = /^func New\((?=\w+ \*rest\.Config, \w+ Options\) \(Manager, error\))/m;

const NEW = `package manager

import (
	"runtime"
	"strings"

	"k8s.io/client-go/rest"
)

// NewWithCacheglass is set from package controller, because the probe imports this package.
var NewWithCacheglass func(*rest.Config, Options) (Manager, error)

// New goes through the probe, unless the probe is what calls it.
func New(config *rest.Config, options Options) (Manager, error) {
	callers := make([]uintptr, 1)
	runtime.Callers(2, callers)
	caller, _ := runtime.CallersFrames(callers).Next()
	if NewWithCacheglass == nil || strings.Contains(caller.Function, "/ctrlprobe.") {
		return newWithoutCacheglass(config, options)
	}
	return NewWithCacheglass(config, options)
}
`;

/** The files to replace or add, by their path in the module. No line moves. */
export async function hookFiles(runtimeFolder: string, ctrlprobe: string): Promise<Record<string, string>> {
  const manager = await readFile(path.join(runtimeFolder, MANAGER), 'utf8');
  if (!CONSTRUCTOR.test(manager))
    throw new Error('this controller-runtime has a manager.New that Cacheglass does not know.');
  return {
    [MANAGER]: manager.replace(CONSTRUCTOR, 'func newWithoutCacheglass('),
    'pkg/manager/cacheglass.go': NEW,
    'pkg/controller/cacheglass.go': `package controller

import (
	"${ctrlprobe}"
	"${RUNTIME}/pkg/manager"
)

func init() { manager.NewWithCacheglass = ctrlprobe.NewManager }
`,
  };
}

/** The whole module with the hook. Stack traces and breakpoints go on naming the original's files. */
export async function hookedCopy(runtimeFolder: string, hook: Record<string, string>): Promise<Files> {
  const files: Files = { ...hook };
  for (const entry of await readdir(runtimeFolder, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile() || entry.name.endsWith('_test.go')) continue;
    const original = path.join(entry.parentPath, entry.name);
    const name = path.relative(runtimeFolder, original).replaceAll(path.sep, '/');
    const content = hook[name] ?? (await readFile(original));
    files[name] = name.endsWith('.go') ? `//line ${original}:1:1\n${content.toString()}` : content;
  }
  return files;
}
