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
