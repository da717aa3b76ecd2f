const CLOSERS: Readonly<Record<string, string>> = { '"': '"', "'": "'", '“': '”', '‘': '’' };
const COMMAS = ',，、';

/** A list, one value, or values between commas. Commas inside braces belong to a glob. */
export function toList(value: unknown): string[] {
  return typeof value === 'string' ? toPhrases(splitAtCommas(value).map(withoutQuotes)) : toPhrases(value);
}

/** A list or one value, for keys whose values may hold commas. */
export function toPhrases(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(toPhrases);
  const text = ['string', 'number', 'boolean'].includes(typeof value) ? String(value).trim() : '';
  return text === '' ? [] : [text];
}

/** Trimmed pieces, still in their quotes. Commas inside quotes, brackets and braces do not count. */
export function splitAtCommas(text: string, commas: string = COMMAS): string[] {
  const pieces: string[] = [];
  let start = 0;
  for (const at of outerOffsets(text)) {
    if (!commas.includes(text.charAt(at))) continue;
    pieces.push(text.slice(start, at).trim());
    start = at + 1;
  }
  return [...pieces, text.slice(start).trim()];
}

/** Just past the bracket that closes the one at the start of `text`. */
export function findBracketEnd(text: string): number | undefined {
  const [close] = outerOffsets(text);
  return close === undefined ? undefined : close + 1;
}

/** The offsets of the characters outside quotes and brackets, and of each outermost closing bracket. */
function* outerOffsets(text: string): Generator<number> {
  let depth = 0;
  let startsItem = true;
  for (let at = 0; at < text.length; at++) {
    const character = text.charAt(at);
    // Elsewhere a quote is an apostrophe, as in "let's".
    const quoteEnd = startsItem ? findQuoteEnd(text, at) : undefined;
    if (quoteEnd !== undefined) at = quoteEnd - 1;
    else if (character === '[' || character === '{') depth++;
    else if (depth > 0 && (character === ']' || character === '}')) depth--;
    if (depth === 0 && quoteEnd === undefined) yield at;
    if (character !== ' ' && character !== '\t') startsItem = `${COMMAS}[{:`.includes(character);
  }
}

export function startsWithQuote(text: string): boolean {
  return text.charAt(0) in CLOSERS;
}

/** Just past the quote that closes the one at `start`. */
export function findQuoteEnd(text: string, start = 0): number | undefined {
  const closer = CLOSERS[text.charAt(start)];
  if (closer === undefined) return undefined;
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
