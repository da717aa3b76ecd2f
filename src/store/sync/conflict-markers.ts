const MARKER = /^([<|=>])\1{6}(?=[ \r\n]|$)/;
/** Which markers may follow each. `>` also stands for the text outside a conflict. */
const MAY_FOLLOW: Readonly<Record<string, string>> = { '>': '<', '<': '|=', '|': '=', '=': '>' };

/** The two files that git merged into this text. Nothing, if it has no conflict or its markers are out of order. */
export function findSides(text: string): [ours: string, theirs: string] | undefined {
  const sides: [string, string] = ['', ''];
  let part = '>';
  for (const line of text.split(/(?<=\n)/)) {
    const marker = MARKER.exec(line)?.[1];
    // Outside a conflict, a row of equals signs underlines a heading.
    if (marker !== undefined && !(marker === '=' && part === '>')) {
      if (!MAY_FOLLOW[part]?.includes(marker)) return undefined;
      part = marker;
      continue;
    }
    if (part === '>' || part === '<') sides[0] += line;
    if (part === '>' || part === '=') sides[1] += line;
  }
  return part === '>' && sides[0] !== text ? sides : undefined;
}

/** For a list whose order has no meaning: the lines of one side, then those that only the other has. */
export function unionOf([ours, theirs]: readonly [string, string]): string {
  const known = new Set(ours.split(/(?<=\n)/));
  return (
    ours +
    theirs
      .split(/(?<=\n)/)
      .filter((line) => !known.has(line))
      .join('')
  );
}
