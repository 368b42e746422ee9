// Short ways to write the entries of a manifest.

export function command(name: string, title: string, icon?: string): object {
  return {
    command: `cacheglass.${name}`,
    title,
    category: 'Cacheglass',
    ...(icon && { icon: `$(${icon})` }),
  };
}

export function inPalette(name: string, when = 'cacheglass.attached'): object {
  return { command: `cacheglass.${name}`, when };
}

export function inTitle(name: string, group: string, when = 'cacheglass.attached'): object {
  return { command: `cacheglass.${name}`, group, when: `view == cacheglass.operators && ${when}` };
}

/** On the rows whose `contextValue` has each of these words. A word may be `either|or`. */
export function onRow(name: string, group: string, ...words: string[]): object {
  const conditions = words.map((word) => `viewItem =~ /\\b(${word})\\b/`);
  return {
    command: `cacheglass.${name}`,
    group,
    when: ['view == cacheglass.operators', ...conditions].join(' && '),
  };
}
