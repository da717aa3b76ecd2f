/** Quotes a value where needed, for a command that a message advises and a person pastes. */
export function shellWord(text: string): string {
  return /^[\p{L}\p{N}_.,:/@+-]+$/u.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
