import assert from 'node:assert/strict';
import fc from 'fast-check';
import { parse, parseAllDocuments } from 'yaml';
import {
  describeRule,
  grants,
  leastRoles,
  leastRules,
  type Permission,
  permissionsOf,
} from '../../../src/model/rbac';
import { rolesAsYaml } from '../../../src/model/rbac-yaml';

const permission = fc.record({
  verb: fc.constantFrom('get', 'list', 'patch', 'bind'),
  group: fc.constantFrom('', 'apps'),
  resource: fc.constantFrom('pods', 'pods/status', 'jobs'),
  namespace: fc.constantFrom(undefined, 'a', 'b'),
});

describe('RBAC', () => {
  it('reads wildcards, subresources and names as the authorizer does', () => {
    const allows = (resources: string[], resource: string, resourceNames?: string[], name?: string) =>
      grants([{ apiGroups: ['*'], verbs: ['get'], resources, resourceNames }], {
        verb: 'get',
        group: 'apps',
        resource,
        name,
      });
    assert.ok(allows(['*'], 'pods/status'));
    assert.ok(allows(['*/status'], 'pods/status'));
    assert.ok(!allows(['*/status'], 'pods'));
    assert.ok(!allows(['pods'], 'pods/status'));
    assert.ok(!allows(['pods/*'], 'pods/status'));
    assert.ok(allows(['pods'], 'pods', ['a'], 'a'));
    assert.ok(!allows(['pods'], 'pods', ['a'], 'b'));
    assert.ok(!allows(['pods'], 'pods', ['a']));
  });

  it('gives roles that grant what is needed and nothing else', () => {
    fc.assert(
      fc.property(fc.array(permission), permission, (needed, asked) => {
        const applying = leastRoles(needed).filter(
          ({ namespace }) => !namespace || namespace === asked.namespace,
        );
        const covers = (each: Permission) =>
          (['verb', 'group', 'resource'] as const).every((field) => each[field] === asked[field]) &&
          (!each.namespace || each.namespace === asked.namespace);
        const granting = applying.filter(({ rules }) => grants(rules, asked));
        assert.equal(granting.length, needed.some(covers) ? 1 : 0);
        assert.deepEqual(leastRules(permissionsOf(leastRules(needed))), leastRules(needed));
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  it('writes YAML that kubectl reads back', () => {
    const roles = leastRoles([
      { verb: 'watch', group: '', resource: 'nodes' },
      { verb: 'list', group: '', resource: 'nodes' },
      { verb: '*', group: 'apps', resource: 'deployments', namespace: 'no' },
    ]);
    const text = rolesAsYaml(roles, 'shop');
    assert.match(
      text,
      /^apiVersion.*\nkind: ClusterRole\n[^]*\n {2}- apiGroups: \[""\]\n.*\n {4}verbs: \[list, watch\]\n---\n/,
    );
    const [, role] = parseAllDocuments(text, { version: '1.1' }).map((each) => each.toJS());
    assert.deepEqual([role.metadata, role.rules], [{ name: 'shop', namespace: 'no' }, roles[1].rules]);
    assert.deepEqual(parse(describeRule(roles[0].rules[0])), roles[0].rules[0]);
  });
});
