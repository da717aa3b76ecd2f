const MAX_REPEATS = 32;

export interface ParsedArguments {
  /** Each option by itself (`-rf` gives `-r` and `-f`), with its value, or an empty one. */
  readonly options: ReadonlyMap<string, string>;
  readonly operands: readonly string[];
}

/** Reads options up to the first operand, as programs that run another program do. `valued` is space-separated. */
export function readLeadingOptions(words: readonly string[], valued = ''): ParsedArguments {
  return read(words, valued.split(' '), true);
}

/** Reads options wherever they stand, as most programs do. */
export function readOptions(words: readonly string[], valued = ''): ParsedArguments {
  return read(words, valued.split(' '), false);
}

export function findOption({ options }: ParsedArguments, ...names: string[]): string | undefined {
  return names.map((name) => options.get(name)).find((value) => value !== undefined);
}

/** The values of an option that may be repeated. */
export function valuesOf(args: readonly string[], ...names: string[]): string[] {
  return args
    .flatMap((word, at) => {
      const [name = '', value] = word.split('=');
      return names.includes(name) ? (value ?? args[at + 1] ?? []) : [];
    })
    .slice(0, MAX_REPEATS);
}

function read(words: readonly string[], valued: readonly string[], stopsAtOperand: boolean): ParsedArguments {
  const options = new Map<string, string>();
  const operands: string[] = [];
  for (let index = 0; index < words.length; index++) {
    const word = words[index] ?? '';
    if (word === '--') return { options, operands: operands.concat(words.slice(index + 1)) };
    if (word.length > 1 && word.startsWith('-')) {
      const waiting = word.startsWith('--') ? readLong(word, valued, options) : readShort(word, valued, options);
      if (waiting) options.set(waiting, words[++index] ?? '');
    } else if (stopsAtOperand) {
      return { options, operands: words.slice(index) };
    } else {
      operands.push(word);
    }
  }
  return { options, operands };
}

/** Both readers return the option whose value is the next word, if there is one. */
function readLong(word: string, valued: readonly string[], options: Map<string, string>): string | undefined {
  const [name = '', ...value] = word.split('=');
  options.set(name, value.join('='));
  return value.length === 0 && valued.includes(name) ? name : undefined;
}

function readShort(word: string, valued: readonly string[], options: Map<string, string>): string | undefined {
  for (let index = 1; index < word.length; index++) {
    const name = `-${word[index]}`;
    options.set(name, valued.includes(name) ? word.slice(index + 1) : '');
    if (valued.includes(name)) return index === word.length - 1 ? name : undefined;
  }
  return undefined;
}
