import * as path from 'node:path';
import { pathToFileURL } from 'node:url';
import { version } from '../../package.json';
import { type FindingJson, type FindingsResult, hasPlace, type PlaceJson } from '../app/findings';
import { ruleHelp } from '../app/rules';

const levels = { error: 'error', warning: 'warning', hint: 'note' } as const;

/** A SARIF 2.1.0 log. Paths are relative to the working folder, as code scanning services expect. */
export function toSarif({ findings, checked, notChecked, nothingChecked }: FindingsResult): object {
  const rules = [...new Set(findings.map(({ rule }) => rule))];
  const notifications = notChecked.map((sentence) => ({
    level: nothingChecked ? 'error' : 'warning',
    message: message(`Not checked: ${sentence}`),
  }));
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'Cacheglass', version, rules: rules.map(describeRule) } },
        columnKind: 'utf16CodeUnits',
        originalUriBaseIds: { SRCROOT: { uri: pathToFileURL(process.cwd() + path.sep).href } },
        invocations: [{ executionSuccessful: !nothingChecked, toolExecutionNotifications: notifications }],
        properties: { checked, notChecked },
        results: findings.map((finding) => ({
          ruleId: finding.rule,
          ruleIndex: rules.indexOf(finding.rule),
          level: levels[finding.severity],
          message: message(finding.message),
          locations: hasPlace(finding) ? [physical(finding)] : undefined,
          relatedLocations: finding.related?.map((each, id) => ({
            id,
            ...physical(each),
            message: message(each.message),
          })),
          fixes: finding.fixes?.map(describeFix),
        })),
      },
    ],
  };
}

function describeRule(id: string): object {
  const { title, summary, page } = ruleHelp(id);
  return {
    id,
    shortDescription: { text: title },
    fullDescription: { text: summary },
    help: { text: page, markdown: page },
  };
}

function describeFix({ title, edits }: NonNullable<FindingJson['fixes']>[number]): object {
  return {
    description: message(title),
    artifactChanges: [...new Set(edits.map(({ file }) => file))].map((file) => ({
      artifactLocation: artifact(file),
      replacements: edits
        .filter((edit) => edit.file === file)
        .map((edit) => ({ deletedRegion: region(edit), insertedContent: { text: edit.newText } })),
    })),
  };
}

/** In a SARIF message, `[text](target)` is a link and `{0}` a placeholder. */
function message(text: string): object {
  return { text: text.replace(/\[([^[\]]*)\]\(/g, '\\[$1\\](').replace(/[{}]/g, '$&$&') };
}

function physical(place: PlaceJson): object {
  return { physicalLocation: { artifactLocation: artifact(place.file), region: region(place) } };
}

function artifact(file: string): object {
  if (path.isAbsolute(file)) return { uri: pathToFileURL(file).href };
  return { uri: file.split('/').map(encodeURIComponent).join('/'), uriBaseId: 'SRCROOT' };
}

function region({ line, column, endLine, endColumn }: PlaceJson): object {
  return { startLine: line, startColumn: column, endLine, endColumn };
}
