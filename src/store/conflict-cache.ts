// Keeps the comparison of decisions in the user's folder. Analysing a store takes longer than a whole hook may, so a
// hook reads only the resulting pairs, and only new or changed decisions are ever analysed.
import { hashName } from '../fs/hash.ts';
import type { Follower } from '../graph/graph.ts';
import { MultiMap } from '../graph/multi-map.ts';
import { withoutComments } from '../markdown/sections.ts';
import type { Decision, WorkRecord } from '../model/records.ts';
import { BUILD } from '../model/version.ts';
import { conceptReader, type ReadConcepts } from '../search/analysis/concepts.ts';
import { ConflictIndex, type ConflictReason, type Gist, gistOf } from '../search/conflicts.ts';
import { JsonLines } from './json-lines.ts';
import type { Workgraph } from './workgraph.ts';

/** More new decisions than this, as after a large import, are left to the next save or `tidy`. */
const MAX_COMPARED_IN_PASSING = 500;
const MAX_SUSPECTS = 8;
const MAX_BODY_CHARACTERS = 4000;

/** A decision whose words may conflict with another's, whatever their links say. */
export interface Suspect {
  readonly decision: Decision;
  readonly reason: ConflictReason;
}

/** Decisions are named by `versionOf`. */
type SuspectPair = readonly [first: string, second: string, reason: ConflictReason];

/** A row of the file. Each adds to those before it. */
interface SavedPairs {
  readonly compared: readonly string[];
  readonly pairs: readonly SuspectPair[];
}

interface SavedGist extends Gist {
  /** Of the decision, the vocabulary and the code. */
  readonly version: string;
}

function pairsOf(workgraph: Workgraph): SuspectPairs {
  return workgraph.graph.followerOf(SuspectPairs, workgraph);
}

export function suspectsOf(workgraph: Workgraph, decision: Decision): readonly Suspect[] {
  const pairs = pairsOf(workgraph);
  pairs.update('few');
  return pairs.suspectsOf(decision);
}

/** Brings the pairs up to date: for a `few` new decisions, for the `new` ones however many, or afresh for `all`. */
export function compareDecisions(workgraph: Workgraph, which: 'few' | 'new' | 'all'): void {
  pairsOf(workgraph).update(which);
}

export function conflictIndexOf(workgraph: Workgraph): ConflictIndex {
  return pairsOf(workgraph).index();
}

function versionOf({ id, hash }: Decision): string {
  return `${id} ${hash}`;
}

/** It follows the graph, so that a write in a running server analyses one decision and not the store. */
class SuspectPairs implements Follower {
  readonly #workgraph: Workgraph;
  readonly #file: JsonLines<SavedPairs>;
  /** As this process last read or wrote it. Another size means that another process has compared since. */
  #fileBytes: number | undefined;
  readonly #decisions = new Set<Decision>();
  readonly #due = new Set<Decision>();
  #pairs: SuspectPair[] = [];
  #pairsByVersion = new MultiMap<SuspectPair>();
  /** Whether the file or the pairs may name a version that is gone. If it came back, it would have missed those since. */
  #hasLeftovers = true;
  #gists: GistIndex | undefined;

  constructor(workgraph: Workgraph) {
    this.#workgraph = workgraph;
    this.#file = new JsonLines<SavedPairs>(
      workgraph.place,
      'conflicts',
      ({ compared, pairs }) => Array.isArray(compared) && Array.isArray(pairs) && pairs.every(Array.isArray),
    );
  }

  add(record: WorkRecord): void {
    if (record.kind !== 'decision') return;
    this.#decisions.add(record);
    this.#due.add(record);
    this.#gists?.add(record);
  }

  remove(record: WorkRecord): void {
    if (record.kind !== 'decision') return;
    this.#decisions.delete(record);
    if (!this.#due.delete(record)) this.#hasLeftovers = true;
    this.#gists?.remove(record);
  }

  suspectsOf(decision: Decision): Suspect[] {
    const own = versionOf(decision);
    return this.#pairsByVersion.get(own).flatMap(([first, second, reason]) => {
      const other = this.#find(first === own ? second : first);
      return other ? { decision: other, reason } : [];
    });
  }

  update(which: 'few' | 'new' | 'all'): void {
    if (which === 'all') this.#restore([]);
    else if (this.#due.size > 0 && this.#file.bytes() !== this.#fileBytes) {
      this.#fileBytes = this.#file.bytes();
      this.#restore(this.#file.read());
    }
    const count = this.#due.size;
    if (this.#decisions.size < 2 || count === 0 || (which === 'few' && count > MAX_COMPARED_IN_PASSING)) return;
    const compared = Array.from(this.#due, versionOf);
    const found = findPairs(this.index(), [...this.#due]);
    if (this.#hasLeftovers) {
      const due = new Set(compared);
      const stillHolds = (version: string): boolean => !due.has(version) && this.#find(version) !== undefined;
      this.#setPairs(this.#pairs.filter(([first, second]) => stillHolds(first) && stillHolds(second)));
    }
    for (const pair of found) this.#addPair(pair);
    if (!this.#hasLeftovers && this.#file.bytes() === this.#fileBytes) this.#file.append([{ compared, pairs: found }]);
    else this.#file.replace([{ compared: Array.from(this.#decisions, versionOf), pairs: this.#pairs }]);
    this.#due.clear();
    this.#hasLeftovers = false;
    this.#fileBytes = this.#file.bytes();
  }

  index(): ConflictIndex {
    const { config, vocabulary } = this.#workgraph;
    const language = hashName(JSON.stringify([BUILD, config.glossary, vocabulary]));
    if (this.#gists?.language !== language) this.#gists = new GistIndex(this.#workgraph, language, this.#decisions);
    return this.#gists.current();
  }

  #restore(rows: readonly SavedPairs[]): void {
    const versions = new Set(rows.flatMap((row) => row.compared));
    this.#hasLeftovers = true;
    this.#due.clear();
    for (const decision of this.#decisions) if (!versions.has(versionOf(decision))) this.#due.add(decision);
    this.#setPairs(rows.flatMap((row) => row.pairs));
  }

  #setPairs(pairs: readonly SuspectPair[]): void {
    this.#pairs = [];
    this.#pairsByVersion = new MultiMap();
    for (const pair of pairs) this.#addPair(pair);
  }

  #addPair(pair: SuspectPair): void {
    this.#pairs.push(pair);
    this.#pairsByVersion.add(pair[0], pair);
    this.#pairsByVersion.add(pair[1], pair);
  }

  #find(version: string): Decision | undefined {
    const [id = '', hash] = String(version).split(' ');
    return this.#workgraph.graph.withId(id).find((each): each is Decision => each.hash === hash);
  }
}

/** A decision that becomes active has a changed file, and is compared then. */
function findPairs(index: ConflictIndex, due: readonly Decision[]): SuspectPair[] {
  const isActive = ({ status }: Decision): boolean => status === 'active';
  const pairs = due.filter(isActive).flatMap((decision) =>
    index
      .neighboursOf(decision, isActive)
      .slice(0, MAX_SUSPECTS)
      .flatMap(({ decision: other, reason }) => {
        const [first = '', second = ''] = [versionOf(decision), versionOf(other)].sort();
        return reason ? [[first, second, reason] as const] : [];
      }),
  );
  return [...new Map(pairs.map((pair) => [`${pair[0]} ${pair[1]}`, pair])).values()];
}

/** A `ConflictIndex` for one vocabulary. A decision's gist is made when the index is next asked for, and is saved. */
class GistIndex {
  readonly language: string;
  readonly #workgraph: Workgraph;
  readonly #file: JsonLines<SavedGist>;
  readonly #index = new ConflictIndex();
  readonly #missing: Set<Decision>;
  #readConcepts: ReadConcepts | undefined;

  constructor(workgraph: Workgraph, language: string, decisions: ReadonlySet<Decision>) {
    this.language = language;
    this.#workgraph = workgraph;
    this.#file = new JsonLines(workgraph.place, 'gists', ({ title, when, keywords, opening, amounts, rejects }) =>
      [title, when, keywords, opening, amounts, rejects].every(Array.isArray),
    );
    this.#missing = new Set(decisions);
    const rows = this.#file.read();
    const saved = new Map(rows.map((row) => [row.version, row]));
    const used: SavedGist[] = [];
    for (const decision of decisions) {
      const gist = saved.get(this.#versionOf(decision));
      if (!gist) continue;
      this.#index.add(decision, gist);
      this.#missing.delete(decision);
      used.push(gist);
    }
    if (rows.length > 2 * decisions.size) this.#file.replace(used);
  }

  add(decision: Decision): void {
    this.#missing.add(decision);
  }

  remove(decision: Decision): void {
    this.#missing.delete(decision);
    this.#index.remove(decision);
  }

  current(): ConflictIndex {
    const made = [...this.#missing].map((decision): SavedGist => {
      this.#readConcepts ??= conceptReader(this.#workgraph);
      const gist = gistOf(decision, bodyOf(this.#workgraph, decision), this.#readConcepts);
      this.#index.add(decision, gist);
      return { version: this.#versionOf(decision), ...gist };
    });
    this.#missing.clear();
    this.#file.append(made);
    return this.#index;
  }

  #versionOf(decision: Decision): string {
    return `${versionOf(decision)} ${this.language}`;
  }
}

function bodyOf(workgraph: Workgraph, decision: Decision): string {
  try {
    return withoutComments(workgraph.body(decision)).slice(0, MAX_BODY_CHARACTERS);
  } catch {
    // The file has just gone or broken, which must not stop other decisions from being served.
    return '';
  }
}
