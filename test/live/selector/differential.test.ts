import fc from 'fast-check';
import assert from 'node:assert/strict';
import {
  matchesFields,
  matchesLabels,
  parseFieldSelector,
  parseLabelSelector,
} from '../../../src/model/selector';
import { ApiError } from '../../../dev/api';
import { sharedCluster } from '../../../dev/cluster';
import { fieldSelectorText, labelSelectorText } from '../../bed/selectors';
import labels from '../../fixtures/selectors/labels.json';

const names = (objects) => objects.map((object) => object.metadata.name).sort();

describe('selectors against the API server', () => {
  let api, namespace;

  before(async () => {
    ({ api } = await sharedCluster());
    namespace = await api.namespace('selectors');
  });

  /** The names that the server selects, or its refusal. */
  async function ask(plural, parameter, text) {
    try {
      const url = `/api/v1/namespaces/${namespace}/${plural}?${parameter}=${encodeURIComponent(text)}`;
      return names((await api.request('GET', url)).items);
    } catch (error) {
      if (!(error instanceof ApiError) || error.code !== 400) throw error;
      return /not supported|not a known field/.test(error.body) ? 'unknown field' : 'malformed';
    }
  }

  it('gives the same answer to generated label selectors', async () => {
    const objects = labels.fixtures.map((each) => ({ ...each, metadata: { ...each.metadata, namespace } }));
    await Promise.all(objects.map((each) => api.apply(each)));
    const property = fc.asyncProperty(labelSelectorText, async (text) => {
      const { ok, selector } = parseLabelSelector(text);
      const ours = ok
        ? names(objects.filter((each) => matchesLabels(selector, each.metadata.labels)))
        : 'malformed';
      assert.deepEqual(ours, await ask('configmaps', 'labelSelector', text));
    });
    await fc.assert(property, { seed: 1, numRuns: 1000 });
  });

  it('gives the same answer to generated field selectors', async () => {
    const objects = Object.entries({ a: 'a', b: 'a,b', c: '=', d: '\\', e: 'a ' }).map(([name, type]) => ({
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: { name, namespace },
      type,
    }));
    await Promise.all(objects.map((each) => api.apply(each)));
    const property = fc.asyncProperty(fieldSelectorText, async (text) => {
      const { ok, selector } = parseFieldSelector(text);
      const known = ok && selector.requirements.every(({ key }) => ['type', 'metadata.name'].includes(key));
      const refusal = ok ? 'unknown field' : 'malformed';
      const ours = known ? names(objects.filter((each) => matchesFields(selector, each))) : refusal;
      assert.deepEqual(ours, await ask('secrets', 'fieldSelector', text));
    });
    await fc.assert(property, { seed: 1, numRuns: 500 });
  });
});
