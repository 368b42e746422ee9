import type { Grant } from '../../model/wiring';
import type { SourceText } from '../source-text';

/** The rules of a Go file's `+kubebuilder:rbac` markers, as controller-gen reads them. */
export function readMarkers(source: SourceText): Grant[] {
  const markers = source.text.matchAll(/^([ \t]*\/\/[ \t]*)\+kubebuilder:rbac:([^\r\n]*)/gm);
  return [...markers].flatMap(({ 0: line, 1: before, 2: text, index }): Grant[] => {
    const options = optionsOf(text!, index + line.length - text!.length);
    const values = (name: string): string[] => options.get(name)?.map(({ value }) => value) ?? [];
    if (!options.has('resources')) return [];
    return [
      {
        apiGroups: values('groups').map((group) => (group === 'core' ? '' : group)),
        resources: values('resources'),
        verbs: values('verbs'),
        ...(options.has('resourceNames') && { resourceNames: values('resourceNames') }),
        reach: options.has('namespace') ? 'namespace' : undefined,
        location: source.location(index + before!.length, index + line.length),
        spellings: options.get('resources')!.map(({ start, end }) => source.location(start, end)),
        insertion: {
          location: source.location(index),
          syntax: 'marker',
          before: before!,
          after: source.newline,
        },
      },
    ];
  });
}

interface Item {
  value: string;
  start: number;
  end: number;
}

/** `name=a;b,other={c,"d"}`. An option without a value holds one empty item, which is how some write the core group. */
function optionsOf(text: string, offset: number): Map<string, Item[]> {
  const options = new Map<string, Item[]>();
  let items: Item[] = [];
  for (const { 0: token, 1: name, index } of text.matchAll(/(\w{1,40})\s*=|"[^"]*"|`[^`]*`|[^\s,;{}"`=]+/g)) {
    const start = offset + index;
    if (name) options.set(name, (items = []));
    else items.push({ value: token.replace(/^["`']|["`']$/g, ''), start, end: start + token.length });
    if (name && /^\s*[,;]/.test(text.slice(index + token.length)))
      items.push({ value: '', start, end: start });
  }
  return options;
}
