import * as path from 'node:path';
import type { Gap } from '../model/wiring';
import { combineWirings } from '../model/wiring-combine';
import type { Files, Frontend } from './frontend';
import { startOf } from './gaps';

const wiringTypes = /Reconciler\b|DependentResource\b|EventSource\b/;

/** Stands in for a JVM language that is not read, so that its use of JOSDK is not passed over in silence. */
export function createUnreadFrontend(files: Files, suffix: string, language: string): Frontend {
  const gaps = new Map<string, Gap[]>();
  const gapsIn = (file: string): Gap[] => {
    const text = files.text(file) ?? '';
    if (!text.includes('io.javaoperatorsdk') || !wiringTypes.test(text)) return [];
    const message = `${path.basename(file)} uses JOSDK from ${language}, and only Java and Go are read.`;
    return [{ cause: 'unsupported', message, location: startOf(file) }];
  };
  return {
    wiring() {
      for (const file of files.withSuffix(suffix)) if (!gaps.has(file)) gaps.set(file, gapsIn(file));
      return combineWirings([{ gaps: [...gaps.values()].flat() }]);
    },
    changed: (file) => void gaps.delete(file),
    dispose: () => gaps.clear(),
  };
}
