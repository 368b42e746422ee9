import * as path from 'node:path';
import type { Grant, Permissions } from '../../../model/wiring';
import { SourceText } from '../../source-text';
import type { GoModule, Project } from '../project/project';

type Declared = Omit<Permissions, 'informers'>;

/** Roles that controller-gen writes from the markers, or that kubebuilder scaffolds for other purposes. */
const notWrittenForTheManager =
  /[\\/](config[\\/]rbac[\\/](role|leader_election_role|\w+_(viewer|editor|admin)_role)|dist[\\/].*)\.yaml$/;

const generatedRole = path.join('config', 'rbac', 'role.yaml');

const forTests = /(^|[\\/])(testdata|tests?|e2e)[\\/]/;

/** A role here may be the operator's, but one for every resource is there to spare its author the trouble. */
const aside = /(^|[\\/])(examples?|samples?|scripts|hack|docs)[\\/]/;

export function readPermissions(project: Project, module: GoModule): Declared | undefined {
  const permissions: Declared = { grants: [], generated: [], markers: [] };
  for (const file of module.files) {
    const text = project.text(file);
    if (!text.includes('+kubebuilder:rbac')) continue;
    const markers = [...text.matchAll(/^(\/\/\s*)\+kubebuilder:rbac:(.*)/gm)];
    permissions.grants.push(...markers.map((marker) => markerGrant(marker[2]!)));
    const last = markers.at(-1);
    if (last)
      permissions.markers.push({
        location: new SourceText(file, text).location(last.index, last.index),
        prefix: last[1]!,
        lineBreak: text.includes('\r\n') ? '\r\n' : '\n',
      });
  }
  if (permissions.markers.length === 0) return undefined;
  // A chart often lies beside the module, not in it.
  for (const file of ['.yaml', '.yml', '.tpl'].flatMap((suffix) => project.files.withSuffix(suffix))) {
    const inOtherModule = project.modules.some(
      ({ folder }) =>
        file.startsWith(folder + path.sep) && !(module.folder + path.sep).startsWith(folder + path.sep),
    );
    const relative = path.relative(module.folder, file);
    if (relative === generatedRole) permissions.generated = project.derived(file, roleGrants);
    if (inOtherModule || notWrittenForTheManager.test(file) || forTests.test(relative)) continue;
    const grants = project.derived(file, roleGrants);
    permissions.grants.push(
      ...grants.filter(({ resources }) => !resources.includes('*') || !aside.test(relative)),
    );
  }
  return permissions;
}

function markerGrant(options: string): Grant {
  const list = (name: string) => {
    const value = new RegExp(`(?:^|,)\\s*${name}=(\\{[^}]*\\}|[^,]*)`).exec(options)?.[1] ?? '';
    return value.split(/[;,]/).map((each) => each.replace(/["'`{}\s]/g, ''));
  };
  return {
    groups: list('groups').map((group) => (group === 'core' ? '' : group)),
    resources: list('resources'),
    verbs: list('verbs'),
  };
}

/** Reads rules by their look, because a Helm template is not YAML. It errs towards granting. */
function roleGrants(text: string): Grant[] {
  if (!text.includes('verbs:')) return [];
  return text.split(/^(?= *- (?:apiGroups|resources|verbs):|---)/m).flatMap((rule) => {
    const list = (name: string) => {
      const value = new RegExp(`\\b${name}:([^:]*?)(?=\\s\\w+:|$)`).exec(
        rule.replace(/#.*|\{\{-?\s*(if|else|end).*?\}\}/g, ''),
      )?.[1];
      return value?.includes('{{')
        ? ['*']
        : (value?.match(/\w[\w./-]*|\*|""|''/g) ?? []).map((word) => word.replace(/["']/g, ''));
    };
    return /\bverbs:/.test(rule)
      ? [{ groups: list('apiGroups'), resources: list('resources'), verbs: list('verbs') }]
      : [];
  });
}
