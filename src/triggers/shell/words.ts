import type { Assignment, Word, WordPart } from 'unbash';

/** The variables that the command line itself has set. A long loop's variable holds all of its values at once. */
export type Variables = Map<string, readonly string[]>;

/** Doubling a variable in each of a few dozen assignments would otherwise fill the memory. */
const MAX_VALUE_CHARACTERS = 4096;
const WHOLE_VARIABLE = /^("?)\$\{?(\w+)\}?\1$/;

/** The words that a shell would make of this one, as far as the line shows. An unknown expansion stays as typed. */
export function expandWord(word: Word | Assignment, variables: Variables): readonly string[] {
  if (word.type === 'Assignment') return [word.text];
  const [, quote, name = ''] = WHOLE_VARIABLE.exec(word.text) ?? [];
  const values = variables.get(name);
  if (values) return quote ? values : values.flatMap((value) => value.split(/\s+/).filter(Boolean));
  if (!word.parts) return [word.value];
  const pieces = word.parts.map((part) => textOf(part, variables));
  const at = word.parts.findIndex((part) => part.type === 'BraceExpansion');
  const choices = pieces[at]?.slice(1, -1).split(',');
  return choices ? choices.map((choice) => pieces.with(at, choice).join('')) : [pieces.join('')];
}

export function assign({ name, value }: Assignment, variables: Variables): void {
  setVariable(variables, name, value.type === 'Word' ? expandWord(value, variables) : []);
}

/** With no value, or too long a one, the variable becomes unknown. */
export function setVariable(variables: Variables, name: string, values: readonly string[]): void {
  if (values.length > 0 && values.join(' ').length <= MAX_VALUE_CHARACTERS) variables.set(name, values);
  else variables.delete(name);
}

function textOf(part: WordPart, variables: Variables): string {
  if (part.type === 'DoubleQuoted') return part.parts.map((child) => textOf(child, variables)).join('');
  if ('value' in part) return part.value;
  return variables.get(WHOLE_VARIABLE.exec(part.text)?.[2] ?? '')?.[0] ?? part.text;
}
