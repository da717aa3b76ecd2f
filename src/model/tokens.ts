const PIECES = /[A-Z]?[a-z]+|[A-Z]+|\d{1,3}|[!-/:-@[-`{-~]+|\n+| {2,}|[^\s!-~]/gu;

function costOf(piece: string): number {
  const code = piece.codePointAt(0) ?? 0;
  if (code >= 0xac00 && code <= 0xd7a3) return 0.85;
  if (code > 0xffff) return 3;
  if (code >= 0x3040 && code <= 0x30ff) return 0.85;
  if (code > 0x7f) return 1.1;
  // A piece is of one kind throughout, but for a word's capital. So its last character tells the kind.
  const end = piece.charAt(piece.length - 1);
  if (end >= '0' && end <= '9') return 1.4;
  if (end === ' ' || end === '\n') return 1;
  return end >= 'a' && end <= 'z' ? 1 + Math.max(0, piece.length - 6) / 4 : Math.ceil(piece.length / 2);
}

/** A budget asks about one text several times in a row: whether it fits, and then for each part that pays for it. */
let last = { text: '', tokens: 0 };

/**
 * Estimates tokens in o200k_base, erring high on prose. The real tokenizer takes longer to load than a whole hook
 * may run, and each client uses a different one anyway.
 */
export function estimateTokens(text: string): number {
  if (text === last.text) return last.tokens;
  let tokens = 0;
  for (const piece of text.match(PIECES) ?? []) tokens += costOf(piece);
  last = { text, tokens: Math.ceil(tokens) };
  return last.tokens;
}
