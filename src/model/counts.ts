export function grouped(amount: number): string {
  return amount.toLocaleString('en');
}

export function count(amount: number, singular: string, plural = `${singular}s`): string {
  return `${grouped(amount)} ${amount === 1 ? singular : plural}`;
}

/** Joins the parts that are there with a middle dot. */
export function dotted(...parts: (string | false | 0 | undefined)[]): string {
  return parts.filter(Boolean).join(' · ');
}

/** In the units of a container's memory limit. */
export function describeBytes(bytes: number): string {
  const units = ['B', 'KiB', 'MiB', 'GiB'];
  const power = Math.min(units.length - 1, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  const amount = bytes / 1024 ** power;
  return `${amount.toFixed(power > 0 && amount < 10 ? 1 : 0)} ${units[power]}`;
}
