import * as path from 'node:path';
import { folderOf, kindOf, projectRoot } from '../source/workspace/paths';
import { Analysis, type Report } from './analysis';
import { combineCoverage, type SourceCoverage } from './coverage';
import { compareLocations } from './ranges';

export interface PathsReport extends Report {
  coverage: SourceCoverage;
}

/** Checks files and folders once. Each project is read apart from the others. */
export async function checkPaths(paths: readonly string[]): Promise<PathsReport> {
  const targetsByRoot = new Map<string, string[]>();
  for (const given of paths) {
    const target = path.resolve(given);
    if (!kindOf(target)) throw new Error(`There is no file or folder "${given}".`);
    const root = projectRoot(target) ?? folderOf(target);
    targetsByRoot.set(root, [...(targetsByRoot.get(root) ?? []), target]);
  }
  const total: Report = { findings: [], skipped: [], configProblems: [] };
  const coverages: SourceCoverage[] = [];
  for (const [root, targets] of targetsByRoot) {
    const analysis = new Analysis(targets, [root]);
    const report = await analysis.report();
    total.findings.push(...(await analysis.checkFixes(report.findings)));
    total.skipped.push(...report.skipped);
    total.configProblems.push(...analysis.configProblemsOfSource());
    coverages.push(await analysis.coverage());
    analysis.dispose();
  }
  return {
    coverage: combineCoverage(coverages),
    findings: distinct(total.findings).sort((a, b) => compareLocations(a.location, b.location)),
    skipped: distinct(total.skipped),
    configProblems: distinct(total.configProblems),
  };
}

/** One path may lie inside another. */
function distinct<T>(items: T[]): T[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}
