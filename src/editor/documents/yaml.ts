import { Document, isScalar, type Pair } from 'yaml';

const leading = ['apiVersion', 'kind', 'metadata', 'name', 'namespace'];

/** Keys come in one order whoever serialised the object, so that a diff shows only real differences. */
export function objectYaml(body: unknown, heading: string[], showManagedFields: boolean): string {
  const comment = heading
    .flatMap((line) => line.split(/[\p{Cc}\p{Zl}\p{Zp}]+/u))
    .map((line) => `# ${line}\n`)
    .join('');
  if (body === undefined) return comment;
  // As YAML 1.1, which Kubernetes reads, the string "yes" needs its quotes.
  const document = new Document(body, {
    sortMapEntries: byKey,
    version: '1.1',
    aliasDuplicateObjects: false,
  });
  if (!showManagedFields && document.hasIn(['metadata', 'managedFields']))
    document.deleteIn(['metadata', 'managedFields']);
  return comment + document.toString({ lineWidth: 0, directives: false });
}

function byKey(a: Pair, b: Pair): number {
  const [first, second] = [nameOf(a), nameOf(b)];
  return rank(first) - rank(second) || (first < second ? -1 : 1);
}

function nameOf({ key }: Pair): string {
  return String(isScalar(key) ? key.value : key);
}

function rank(name: string): number {
  return leading.includes(name) ? leading.indexOf(name) : leading.length + Number(name === 'status');
}
