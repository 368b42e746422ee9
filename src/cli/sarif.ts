import { readFileSync } from 'node:fs';
import * as path from 'node:path';
import { pathToFileURL } from 'node:url';
import { version } from '../../package.json';
import type { Skipped } from '../check/analysis';
import type { Finding, Fix } from '../model/finding';
import type { Location, Range } from '../model/location';
import { type RuleId, ruleTitles } from '../rules';
import { packageFile } from '../package-files';
import { displayPath } from './findings';

const levels = { error: 'error', warning: 'warning', hint: 'note' } as const;

/** A SARIF 2.1.0 log. Paths are relative to the working folder, as code scanning services expect. */
export function toSarif(findings: readonly Finding[], skipped: readonly Skipped[]): object {
  const rules = [...new Set(findings.map(({ rule }) => rule))];
  const notifications = skipped.map(({ file, reason }) => ({
    level: 'warning',
    message: message(`Skipped. ${reason}`),
    locations: [{ physicalLocation: { artifactLocation: artifact(file) } }],
  }));
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'Cacheglass', version, rules: rules.map(describeRule) } },
        columnKind: 'utf16CodeUnits',
        originalUriBaseIds: { SRCROOT: { uri: pathToFileURL(process.cwd() + path.sep).href } },
        invocations: [{ executionSuccessful: true, toolExecutionNotifications: notifications }],
        results: findings.map((finding) => ({
          ruleId: finding.rule,
          ruleIndex: rules.indexOf(finding.rule),
          level: levels[finding.severity],
          message: message(finding.message),
          locations: finding.location && [physical(finding.location)],
          relatedLocations: finding.related?.map((each, id) => ({
            id,
            ...physical(each.location),
            message: message(each.message),
          })),
          fixes: finding.fixes?.map(describeFix),
        })),
      },
    ],
  };
}

function describeRule(id: RuleId): object {
  const page = readFileSync(packageFile('docs', 'rules', `${id}.md`), 'utf8');
  return { id, shortDescription: { text: ruleTitles[id] }, help: { text: page, markdown: page } };
}

function describeFix({ title, edits }: Fix): object {
  return {
    description: message(title),
    artifactChanges: [...new Set(edits.map(({ file }) => file))].map((file) => ({
      artifactLocation: artifact(file),
      replacements: edits
        .filter((edit) => edit.file === file)
        .map(({ range, newText }) => ({ deletedRegion: region(range), insertedContent: { text: newText } })),
    })),
  };
}

/** In a SARIF message, `[text](target)` is a link. */
function message(text: string): object {
  return { text: text.replace(/\[([^[\]]*)\]\(/g, '\\[$1\\](') };
}

function physical({ file, range }: Location): object {
  return { physicalLocation: { artifactLocation: artifact(file), region: region(range) } };
}

function artifact(file: string): object {
  const shown = displayPath(file);
  if (path.isAbsolute(shown)) return { uri: pathToFileURL(file).href };
  return { uri: shown.split('/').map(encodeURIComponent).join('/'), uriBaseId: 'SRCROOT' };
}

function region({ start, end }: Range): object {
  return {
    startLine: start.line + 1,
    startColumn: start.character + 1,
    endLine: end.line + 1,
    endColumn: end.character + 1,
  };
}
