import type { Graph } from '../graph/graph.ts';
import { MultiMap } from '../graph/multi-map.ts';
import type { Decision, WorkRecord } from '../model/records.ts';
import { programsOf } from './command-patterns.ts';
import { type Glob, isLiteral, parseGlobs } from './globs.ts';

/** Holds the patterns that no word narrows down, such as `*`. */
const ANYWHERE = '';

/**
 * Indexes each decision by a word that every match of its pattern must contain, so that an action is tested against a
 * handful of patterns however many the store has.
 */
class TriggerIndex {
  readonly #byProgram = new MultiMap<Decision>();
  readonly #withPaths = new Set<Decision>();
  /** Made at the first question about a path, which a prompt's hook seldom asks. */
  #byPathWord: MultiMap<Decision> | undefined;

  add(record: WorkRecord): void {
    if (record.kind !== 'decision') return;
    for (const program of programKeysOf(record)) this.#byProgram.add(program, record);
    if (record.paths.length > 0) this.#withPaths.add(record);
    if (this.#byPathWord) for (const word of pathWordsOf(record)) this.#byPathWord.add(word, record);
  }

  remove(record: WorkRecord): void {
    if (record.kind !== 'decision') return;
    const isRemoved = (each: Decision): boolean => each === record;
    for (const program of programKeysOf(record)) this.#byProgram.remove(program, isRemoved);
    this.#withPaths.delete(record);
    if (this.#byPathWord) for (const word of pathWordsOf(record)) this.#byPathWord.remove(word, isRemoved);
  }

  withPaths(): ReadonlySet<Decision> {
    return this.#withPaths;
  }

  forPath(names: readonly string[]): Set<Decision> {
    this.#byPathWord ??= filedByPathWord(this.#withPaths);
    const filed = this.#byPathWord;
    return new Set([ANYWHERE, ...names, ...names.map(extensionOf)].flatMap((word) => filed.get(word)));
  }

  forProgram(name: string): Set<Decision> {
    return new Set([...this.#byProgram.get(ANYWHERE), ...this.#byProgram.get(name)]);
  }
}

export function triggerIndexOf(graph: Graph): TriggerIndex {
  return graph.followerOf(TriggerIndex);
}

function programKeysOf({ commands }: Decision): string[] {
  return commands.flatMap(programsOf).map((name) => (name.includes('*') ? ANYWHERE : name));
}

function filedByPathWord(decisions: Iterable<Decision>): MultiMap<Decision> {
  const filed = new MultiMap<Decision>();
  for (const decision of decisions) for (const word of pathWordsOf(decision)) filed.add(word, decision);
  return filed;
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
