import { parseLabelSelector } from '../../model/selector';

export interface Filter {
  contains?: string;
  labelSelector?: string;
}

/** Reads `web`, `team=blue` or `web -l team`. Names have none of the characters that give a selector away. */
export function parseFilter(text: string): Filter {
  const flag = /(?:^|\s)-l(?:\s|$)/.exec(text);
  const [name, selector] = flag
    ? [text.slice(0, flag.index), text.slice(flag.index + flag[0].length)]
    : /[=!(,<>]/.test(text)
      ? ['', text]
      : [text, ''];
  return { contains: name.trim() || undefined, labelSelector: selector.trim() || undefined };
}

export function filterError(text: string): string | undefined {
  const parsed = parseLabelSelector(parseFilter(text).labelSelector ?? '');
  return parsed.ok ? undefined : parsed.error.message;
}

export function describeFilter({ contains, labelSelector }: Filter): string | undefined {
  const parts = [contains && `"${contains}" in the name`, labelSelector && `labels ${labelSelector}`].filter(
    Boolean,
  );
  return parts.length > 0 ? `Showing only objects with ${parts.join(' and ')}.` : undefined;
}
