import gte from 'semver/functions/gte';
import valid from 'semver/functions/valid';
import { capture, captures } from '../../logs/text';
import { type Report, Tally } from '../engine/log/report';
import type { LogRule } from '../engine/log/rule';

interface Detail {
  asked: string;
  current: string;
  type?: string;
  clientGo?: string;
}

/** client-go logs a failed list only when its own ten retries are over, so a second line is a loop. */
const LISTS_IN_A_LOOP = 2;
const OTHER_ERRORS_IN_A_LOOP = 5;

export function log(): LogRule {
  const tally = new Tally<Detail>();
  return {
    cue: /Too large resource version: /,
    read(line, record) {
      const { text } = line;
      const [asked, current] = captures(/Too large resource version: (\d+), current: (\d+)/, text) ?? [];
      // Some releases log each failure twice, first as a warning.
      if (!asked || !current || /^\s*W\d{4} |ended with/.test(text)) return;
      const type = capture(/ailed to list \*?(?:[\w./-]*, Kind=|\w+\.)(\w+)/, text);
      const clientGo = capture(/client-go@v(\d+\.\d+\.\d+)/, text);
      tally.add(`${record.origin} ${type} ${asked}`, { asked, current, type, clientGo }, line, record);
    },
    reports: () =>
      tally
        .all()
        .filter(({ count, detail }) => count >= (detail.type ? LISTS_IN_A_LOOP : OTHER_ERRORS_IN_A_LOOP))
        .map((seen): Report => {
          const { asked, current } = seen.detail;
          // These Go types stand for any kind.
          const type = /^(?:Unstructured|PartialObjectMetadata)$/.test(seen.detail.type ?? '')
            ? undefined
            : seen.detail.type;
          return {
            rule: 'watch-stuck-ahead',
            severity: 'error',
            seen,
            kind: type,
            message:
              `${type ? `The ${type} informer` : 'An informer'} keeps asking for resourceVersion ${asked}, but the API server is at ${current}. ` +
              'Its cache gets no updates, and each try ties up the API server, until the server catches up or the operator restarts. ' +
              `The likely causes are an API server replica that lags for an idle kind, or a restored etcd. ${remedy(seen.detail)}`,
          };
        }),
  };
}

function remedy({ clientGo }: Detail): string {
  if (!clientGo || !valid(clientGo) || gte(clientGo, '0.27.0'))
    return 'Restart the operator. client-go recovers by itself from v0.27.0; fabric8 does not.';
  return `client-go v${clientGo} does not recover from this answer: upgrade it to v0.27.0 or later (v0.18.9 or v0.19.1 is enough against Kubernetes 1.17 or later).`;
}
