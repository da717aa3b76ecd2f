const PIECES = /[A-Z]?[a-z]+|[A-Z]+|\d{1,3}|[!-/:-@[-`{-~]+|\n+| {2,}|[^\s!-~]/gu;

function costOf(piece: string): number {
  const code = piece.codePointAt(0) ?? 0;
  if (code >= 0xac00 && code <= 0xd7a3) return 0.85;
  if (code > 0xffff) return 3;
  if (code >= 0x3040 && code <= 0x30ff) return 0.85;
  if (code > 0x7f) return 1.1;
  if (/\d/.test(piece)) return 1.4;
  if (/\s/.test(piece)) return 1;
  return /[a-z]/.test(piece) ? 1 + Math.max(0, piece.length - 6) / 4 : Math.ceil(piece.length / 2);
}

/**
 * Estimates tokens in o200k_base, erring high on prose. The real tokenizer takes longer to load than a whole hook
 * may run, and each client uses a different one anyway.
 */
export function estimateTokens(text: string): number {
  let tokens = 0;
  for (const piece of text.match(PIECES) ?? []) tokens += costOf(piece);
  return Math.ceil(tokens);
}
