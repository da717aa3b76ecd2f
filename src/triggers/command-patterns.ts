/** A `commands` pattern as words. Quotes are dropped, as they are from the command that it is compared with. */
export function patternWords(pattern: string): string[] {
  const [name = '', ...rest] = pattern.normalize('NFC').replace(/["']/g, '').trim().split(/\s+/);
  return [programName(name), ...rest];
}

/** `/usr/sbin/nginx` and `nginx` are one program. */
export function programName(word: string): string {
  return word.slice(word.lastIndexOf('/') + 1);
}

/**
 * Whether the pattern matches the command's leading words, with or without the options that follow the program's name:
 * `ufw --force reset` is also `ufw reset`.
 */
export function matchesCommand(pattern: readonly string[], words: readonly string[]): boolean {
  if (matchesWords(pattern, words)) return true;
  const firstOperand = words.findIndex((word, index) => index > 0 && !word.startsWith('-'));
  return firstOperand > 1 && matchesWords(pattern, words.toSpliced(1, firstOperand - 1));
}

/**
 * `*` matches anything, spaces and slashes included, and a `*` that stands alone may match no word at all. Each piece
 * is looked for once, so no pattern is slow.
 */
function matchesWords(pattern: readonly string[], words: readonly string[]): boolean {
  const text = `${words.join(' ').replace(/\s+/g, ' ').normalize('NFC')} `;
  const [first = '', ...pieces] = `${pattern.join(' ')} `.split(/\*+/);
  if (!text.startsWith(first)) return false;
  let end = first.length;
  for (const piece of pieces) {
    const start = text.indexOf(piece, text[end - 1] === ' ' && piece.startsWith(' ') ? end - 1 : end);
    if (start < 0) return false;
    end = start + piece.length;
  }
  return true;
}
