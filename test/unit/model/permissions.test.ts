import assert from 'node:assert/strict';
import { neededPermissions } from '../../../src/model/operator/permissions';
import { leastRoles, permissionsOf } from '../../../src/model/rbac';
import { surplusOf } from '../../../src/model/rbac-unused';
import type { RequestCount } from '../../../src/protocol/requests';
import { FakeOperator } from '../rules/engine/live/fake-operator';

describe('the permissions that an operator needs', () => {
  let operator: FakeOperator;
  beforeEach(() => (operator = new FakeOperator()));

  /** Beyond those of its informers. Its one primary is in `shop`. */
  function needs(...requests: Partial<RequestCount>[]): string[] {
    const counts = requests.map((each) => ({
      verb: 'create',
      group: '',
      plural: 'pods',
      count: 1,
      lastAt: 0,
      ...each,
    }));
    return leastRoles(neededPermissions(operator.state, counts, () => new Set(['shop'])))
      .flatMap(({ rules, namespace }) => permissionsOf(rules, namespace))
      .filter(({ resource }) => !['sites', 'configmaps'].includes(resource))
      .map(({ verb, resource, namespace = 'all' }) => `${verb} ${resource} in ${namespace}`);
  }

  it("lets a request beside a primary follow the operator's namespaces, and no other request", () => {
    const requests = [{ namespace: 'shop' }, { namespace: 'kube-public', verb: 'get' }];
    assert.deepEqual(needs(...requests), ['create pods in all', 'get pods in kube-public']);
    operator.state.sources[0].namespaces = ['shop', 'west'];
    assert.deepEqual(needs(...requests), [
      'get pods in kube-public',
      'create pods in shop',
      'create pods in west',
    ]);
  });

  it('has list and watch for an informer that began before the count', () => {
    operator.pages.type.plural = 'secrets';
    assert.deepEqual(needs(), ['list secrets in all', 'watch secrets in all']);
  });

  it('keeps a lease where it is, and lets the first replica create it', () => {
    operator.state.leadership = 'leader';
    assert.deepEqual(
      needs({ verb: 'update', group: 'coordination.k8s.io', plural: 'leases', namespace: 'shop' }),
      ['get', 'create', 'update'].map((verb) => `${verb} leases in shop`),
    );
  });

  it('leaves out other clusters, and what everyone may do', () => {
    assert.deepEqual(needs({ server: 'https://other.test' }, { plural: 'selfsubjectrulesreviews' }), []);
  });

  it('tells what is granted beyond them', () => {
    const rule = (resource: string, ...verbs: string[]) => ({
      apiGroups: [''],
      resources: [resource],
      verbs,
    });
    const needed = permissionsOf([rule('pods', 'get', 'list', 'watch', 'create', 'update', 'patch')], 'shop');
    const rules = [
      rule('pods', '*'),
      rule('nodes', '*'),
      rule('pods/finalizers', 'update'),
      rule('*', 'get'),
      rule('users', 'impersonate'),
    ];
    assert.deepEqual(surplusOf({ rules }, needed), {
      rules: [rule('nodes', '*'), rule('pods', 'delete', 'deletecollection')],
      wildcards: [rule('*', 'get')],
    });
    assert.deepEqual(surplusOf({ namespace: 'west', rules: [rule('pods', 'get')] }, needed).rules, [
      rule('pods', 'get'),
    ]);
  });
});
