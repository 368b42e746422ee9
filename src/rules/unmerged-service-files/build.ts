import type { Build, UnmergedJar } from '../../model/build';
import type { Finding } from '../../model/finding';

const remedies: Record<UnmergedJar['tool'], string> = {
  shade: 'Add the ServicesResourceTransformer.',
  assembly: 'Use a descriptor with the metaInf-services handler.',
  shadow: 'Call mergeServiceFiles() in the shadowJar task.',
  jar: 'Build the jar with the Shadow plugin and mergeServiceFiles().',
};

export function* build({ unmergedJar }: Build): Iterable<Finding> {
  if (!unmergedJar) return;
  const { tool, location, fix } = unmergedJar;
  yield {
    rule: 'unmerged-service-files',
    severity: 'warning',
    evidence: 'source',
    message:
      "This fat jar does not merge META-INF/services, so it keeps only one of fabric8's lists of kinds. " +
      'If Status is not on that list, the client cannot read a "too old resource version" error: ' +
      `the watch retries for ever and its cache stops changing. ${remedies[tool]}`,
    location,
    fixes: fix && [fix],
    subject: { part: 'build' },
  };
}
