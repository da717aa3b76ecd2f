import type { Graph } from '../graph/graph.ts';
import { MultiMap } from '../graph/multi-map.ts';
import type { Decision, WorkRecord } from '../model/records.ts';
import { patternWords, programsOf } from './command-patterns.ts';
import { type Glob, isLiteral, parseGlobs } from './globs.ts';

/** Holds the patterns that no word narrows down, such as `*`. */
const ANYWHERE = '';

type WordsOf = (decision: Decision) => string[];

/**
 * Indexes each decision by a word that every match of its pattern must contain, so that an action is tested against a
 * handful of patterns however many the store has.
 */
class TriggerIndex {
  readonly #withCommands = new Set<Decision>();
  readonly #withPaths = new Set<Decision>();
  /** Each is made at its first use. Reading patterns is slow, and a hook needs only some of these. */
  readonly #indexes = new Map<WordsOf, MultiMap<Decision>>();

  add(record: WorkRecord): void {
    if (record.kind !== 'decision') return;
    if (record.commands.length > 0) this.#withCommands.add(record);
    if (record.paths.length > 0) this.#withPaths.add(record);
    for (const [wordsOf, index] of this.#indexes) for (const word of wordsOf(record)) index.add(word, record);
  }

  remove(record: WorkRecord): void {
    if (record.kind !== 'decision') return;
    this.#withCommands.delete(record);
    this.#withPaths.delete(record);
    for (const [wordsOf, index] of this.#indexes)
      for (const word of wordsOf(record)) index.remove(word, (each) => each === record);
  }

  withPaths(): ReadonlySet<Decision> {
    return this.#withPaths;
  }

  forPath(names: readonly string[]): Set<Decision> {
    return this.#find(this.#withPaths, pathWordsOf, [...names, ...names.map(extensionOf)]);
  }

  forProgram(name: string): Set<Decision> {
    return this.#find(this.#withCommands, programKeysOf, [name]);
  }

  /** For matching by text alone, where no pattern has to be read as shell. */
  forFirstWord(word: string): Set<Decision> {
    return this.#find(this.#withCommands, firstWordsOf, [word]);
  }

  #find(decisions: Iterable<Decision>, wordsOf: WordsOf, words: readonly string[]): Set<Decision> {
    const index = this.#indexes.get(wordsOf) ?? indexBy(decisions, wordsOf);
    this.#indexes.set(wordsOf, index);
    return new Set([ANYWHERE, ...words].flatMap((word) => index.get(word)));
  }
}

export function triggerIndexOf(graph: Graph): TriggerIndex {
  return graph.followerOf(TriggerIndex);
}

function indexBy(decisions: Iterable<Decision>, wordsOf: WordsOf): MultiMap<Decision> {
  const index = new MultiMap<Decision>();
  for (const decision of decisions) for (const word of wordsOf(decision)) index.add(word, decision);
  return index;
}

function programKeysOf({ commands }: Decision): string[] {
  return commands.flatMap(programsOf).map(unlessWildcard);
}

function firstWordsOf({ commands }: Decision): string[] {
  return commands.map((pattern) => unlessWildcard(patternWords(pattern)[0] ?? ''));
}

function unlessWildcard(name: string): string {
  return name.includes('*') ? ANYWHERE : name;
}

function pathWordsOf({ paths }: Decision): string[] {
  return paths.flatMap(parseGlobs).map(rarestWord);
}

/** The deepest plain name, which is the rarest as a rule, or else the extension. */
function rarestWord(glob: Glob): string {
  const extension = /\.\w+$/.exec(glob.at(-1) ?? '')?.[0];
  return glob.findLast(isLiteral) ?? extension ?? ANYWHERE;
}

function extensionOf(name: string): string {
  return name.slice(Math.max(0, name.lastIndexOf('.')));
}
