const CLOSERS: Readonly<Record<string, string>> = { '"': '"', "'": "'", '“': '”', '‘': '’' };
const COMMAS = ',，、';
const FLAT_BRACKETS = /^[[{][^[\]{}"'“‘]*[\]}]/;

/** A list, one value, or values between commas. Commas inside braces belong to a glob. */
export function toList(value: unknown): string[] {
  return typeof value === 'string' ? toPhrases(splitAtCommas(value).map(withoutQuotes)) : toPhrases(value);
}

/** A list or one value, for keys whose values may hold commas. */
export function toPhrases(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(toPhrases);
  const text = value === undefined || typeof value === 'object' ? '' : String(value).trim();
  return text === '' ? [] : [text];
}

/** Trimmed pieces, still in their quotes. Commas inside quotes, brackets and braces do not count. */
export function splitAtCommas(text: string, commas: string = COMMAS): string[] {
  const pieces: string[] = [];
  let start = 0;
  walkOutside(text, (at) => {
    if (!commas.includes(text.charAt(at))) return false;
    pieces.push(text.slice(start, at).trim());
    start = at + 1;
    return false;
  });
  pieces.push(text.slice(start).trim());
  return pieces;
}

/** Just past the bracket that closes the one at the start of `text`. */
export function findBracketEnd(text: string): number | undefined {
  return FLAT_BRACKETS.exec(text)?.[0].length ?? walkOutside(text, () => true);
}

/**
 * Visits the characters outside quotes and brackets, and each outermost closing bracket. Gives the offset just past the
 * one at which `visit` said to stop.
 */
function walkOutside(text: string, visit: (at: number) => boolean): number | undefined {
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    const character = text.charAt(at);
    const quoteEnd = isQuote(character) && startsItem(text, at) ? findQuoteEnd(text, at) : undefined;
    if (quoteEnd !== undefined) at = quoteEnd - 1;
    else if (character === '[' || character === '{') depth++;
    else if (depth > 0 && (character === ']' || character === '}')) depth--;
    if (depth === 0 && quoteEnd === undefined && visit(at)) return at + 1;
  }
  return undefined;
}

/** Elsewhere a quote is an apostrophe, as in "let's". */
function startsItem(text: string, at: number): boolean {
  let before = at - 1;
  while (text[before] === ' ' || text[before] === '\t') before--;
  return before < 0 || `${COMMAS}[{:`.includes(text.charAt(before));
}

function isQuote(character: string): boolean {
  return character === '"' || character === "'" || character === '“' || character === '‘';
}

export function startsWithQuote(text: string): boolean {
  return isQuote(text.charAt(0));
}

/** Just past the quote that closes the one at `start`. */
export function findQuoteEnd(text: string, start = 0): number | undefined {
  if (!isQuote(text.charAt(start))) return undefined;
  const closer = CLOSERS[text.charAt(start)];
  for (let at = start + 1; at < text.length; at++) {
    const character = text.charAt(at);
    if (closer === '"' ? character === '\\' : closer === "'" && text.startsWith("''", at)) at++;
    else if (character === closer) return at + 1;
    else if (character === text.charAt(start)) break;
  }
  return undefined;
}

export function withoutQuotes(text: string): string {
  return findQuoteEnd(text) === text.length ? text.slice(1, -1) : text;
}
