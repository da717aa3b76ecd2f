import type { Decision, WorkRecord } from '../../model/records.ts';
import type { Graph } from '../graph.ts';
import { MultiMap } from '../multi-map.ts';
import { patternWords } from './command-patterns.ts';
import { type Glob, isLiteral, parseGlobs } from './globs.ts';

/** Holds the patterns that no word narrows down, such as `*`. */
const ANYWHERE = '';

const indexes = new WeakMap<Graph, TriggerIndex>();

/**
 * Files each decision under a word that every match of its pattern must hold, so that an action is tested against a
 * handful of patterns however many the store has.
 */
class TriggerIndex {
  readonly #slots = new MultiMap<Decision>();
  readonly #withPaths = new Set<Decision>();

  add(record: WorkRecord): void {
    if (record.kind !== 'decision') return;
    for (const slot of slotsOf(record)) this.#slots.add(slot, record);
    if (record.paths.length > 0) this.#withPaths.add(record);
  }

  remove(record: WorkRecord): void {
    if (record.kind !== 'decision') return;
    for (const slot of slotsOf(record)) this.#slots.remove(slot, (each) => each === record);
    this.#withPaths.delete(record);
  }

  withPaths(): ReadonlySet<Decision> {
    return this.#withPaths;
  }

  forPath(names: readonly string[]): Set<Decision> {
    const words = [ANYWHERE, ...names, ...names.map(extensionOf)];
    return new Set(words.flatMap((word) => this.#slots.get(`path ${word}`)));
  }

  forProgram(name: string): Set<Decision> {
    return new Set([ANYWHERE, name].flatMap((word) => this.#slots.get(`command ${word}`)));
  }
}

export function triggerIndexOf(graph: Graph): TriggerIndex {
  let index = indexes.get(graph);
  if (!index) {
    index = new TriggerIndex();
    graph.follow(index);
    indexes.set(graph, index);
  }
  return index;
}

function slotsOf({ paths, commands }: Decision): Set<string> {
  const programs = commands.map((pattern) => patternWords(pattern)[0] ?? ANYWHERE);
  return new Set([
    ...paths.flatMap(parseGlobs).map((glob) => `path ${tellingWord(glob)}`),
    ...programs.map((name) => `command ${name.includes('*') ? ANYWHERE : name}`),
  ]);
}

/** The deepest plain name, which is the rarest as a rule, or else the extension. */
function tellingWord(glob: Glob): string {
  const extension = /\.\w+$/.exec(glob.at(-1) ?? '')?.[0];
  return glob.findLast(isLiteral) ?? extension ?? ANYWHERE;
}

function extensionOf(name: string): string {
  return name.slice(Math.max(0, name.lastIndexOf('.')));
}
