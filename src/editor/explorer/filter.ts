import { parseLabelSelector } from '../../model/selector';

export interface Filter {
  contains?: string;
  labelSelector?: string;
}

/** Reads `web`, `team=blue` or `web -l team`. A name has no space, nor any character that gives a selector away. */
export function parseFilter(text: string): Filter {
  const flag = /(?:^|\s)-l(?:\s|$)/.exec(text);
  const [name, selector] = flag
    ? [text.slice(0, flag.index), text.slice(flag.index + flag[0].length)]
    : /[=!(,<>]|\S\s+\S/.test(text)
      ? ['', text]
      : [text, ''];
  return { contains: name.trim() || undefined, labelSelector: selector.trim() || undefined };
}

export function filterError(text: string): string | undefined {
  const parsed = parseLabelSelector(parseFilter(text).labelSelector ?? '');
  return parsed.ok ? undefined : parsed.error.message;
}

export function describeFilter({ contains, labelSelector }: Filter): string | undefined {
  const parts = [contains && `"${contains}" in the name`, labelSelector && `labels ${labelSelector}`];
  return contains || labelSelector ? `Filter: ${parts.filter(Boolean).join(' and ')}` : undefined;
}
