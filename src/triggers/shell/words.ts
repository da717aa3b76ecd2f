// Expands a shell word as far as the command line itself shows. An unknown expansion stays as typed.
import type { Assignment, ParsedScript, Word, WordPart } from 'unbash';

/** The variables that the command line has set. An array, or the variable of a long loop, has several values. */
export type Variables = Map<string, readonly string[]>;

export interface Expander {
  readonly variables: Variables;
  /** Told the size of each result. It throws once a line has grown too much. */
  readonly spend: (characters: number) => void;
  /** With this, likely values are filled in too: what `$(which rm)` prints, and the default in `${DIR:-db}`. */
  readonly outputOf?: (script: ParsedScript) => string | undefined;
}

const WHOLE_VARIABLE = /^("?)\$\{?(\w+|[@*])(?:\[[@*]\])?\}?\1$/;

export function expandWord(word: Word | Assignment, expander: Expander): readonly string[] {
  const words = word.type === 'Assignment' ? [word.text] : expand(word, expander);
  for (const each of words) expander.spend(each.length + 1);
  return words;
}

/** Returns the variable's new values. */
export function assign({ name, value }: Assignment, expander: Expander): readonly string[] {
  const values = (value.type === 'Word' ? [value] : value.elements).flatMap((word) => expandWord(word, expander));
  setVariable(expander.variables, name, values);
  return values;
}

/** With no value, the variable becomes unknown. */
export function setVariable(variables: Variables, name: string, values: readonly string[]): void {
  if (values.length > 0) variables.set(name, values);
  else variables.delete(name);
}

function expand(word: Word, expander: Expander): readonly string[] {
  const [, quote, name = ''] = WHOLE_VARIABLE.exec(word.text) ?? [];
  const values = expander.variables.get(name);
  if (values) return quote ? values : values.flatMap(splitAtSpaces);
  return word.parts ? combine(word.parts, expander) : [word.value];
}

/** The spaces in an unknown `$(…)` are not in its output. */
function splitAtSpaces(value: string): string[] {
  return /^(?:\$\(|`)/.test(value) ? [value] : value.split(/\s+/).filter(Boolean);
}

/** One word for each way to choose among the parts' values, as in `{a,b}/{c,d}`. */
function combine(parts: readonly WordPart[], expander: Expander): string[] {
  let words = [''];
  for (const part of parts) {
    const choices = choicesOf(part, expander);
    words = words.flatMap((start) =>
      choices.map((choice) => {
        expander.spend(choice.length + (choices.length > 1 ? start.length + 1 : 1));
        return start + choice;
      }),
    );
  }
  return words;
}

function choicesOf(part: WordPart, expander: Expander): readonly string[] {
  if (part.type === 'DoubleQuoted') return combine(part.parts, expander);
  if (part.type === 'BraceExpansion') return part.text.slice(1, -1).split(',');
  if ('value' in part) return [part.value];
  const values = expander.variables.get(WHOLE_VARIABLE.exec(part.text)?.[2] ?? '');
  return values ?? (expander.outputOf && likelyValues(part, expander)) ?? [part.text];
}

function likelyValues(part: WordPart, expander: Expander): readonly string[] | undefined {
  if (part.type === 'CommandExpansion') return part.script && expander.outputOf?.(part.script)?.match(/\S+/g)?.slice();
  if (part.type !== 'ParameterExpansion' || part.operation?.type !== 'Default') return undefined;
  const { operator, operand } = part.operation;
  if (operator.includes('+')) return undefined;
  return expander.variables.get(part.parameter) ?? (operator.includes('?') ? undefined : expand(operand, expander));
}
