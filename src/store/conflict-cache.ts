// Keeps the comparison of decisions in the user's folder. Analysing a store takes longer than a whole hook may, so a
// hook reads only the resulting pairs, and only new or changed decisions are ever analysed.
import { hashName } from '../fs/hash.ts';
import { MultiMap } from '../graph/multi-map.ts';
import { withoutComments } from '../markdown/sections.ts';
import type { Decision } from '../model/records.ts';
import { BUILD } from '../model/version.ts';
import { conceptReader } from '../search/analysis/concepts.ts';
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
interface SavedPairs {
  readonly compared: readonly string[];
  readonly pairs: readonly (readonly [first: string, second: string, reason: ConflictReason])[];
}

interface SavedGist extends Gist {
  /** Of the decision, the vocabulary and the code. */
  readonly version: string;
}

/** The graph drops this at every change. */
function loaded(): { index?: ConflictIndex; suspects?: MultiMap<Suspect> } {
  return {};
}

function versionOf({ id, hash }: Decision): string {
  return `${id} ${hash}`;
}

function decisionsOf({ graph }: Workgraph): Decision[] {
  return [...graph.records()].filter((record) => record.kind === 'decision');
}

export function suspectsOf(workgraph: Workgraph, decision: Decision): readonly Suspect[] {
  const state = workgraph.graph.cached(loaded);
  state.suspects ??= loadSuspects(workgraph, 'few');
  return state.suspects.get(versionOf(decision));
}

/** Brings the pairs up to date however long it takes: for the `new` decisions, or afresh for `all`. */
export function compareDecisions(workgraph: Workgraph, which: 'new' | 'all'): void {
  workgraph.graph.cached(loaded).suspects = loadSuspects(workgraph, which);
}

export function conflictIndexOf(workgraph: Workgraph): ConflictIndex {
  const state = workgraph.graph.cached(loaded);
  state.index ??= new ConflictIndex(loadGists(workgraph));
  return state.index;
}

function loadSuspects(workgraph: Workgraph, which: 'few' | 'new' | 'all'): MultiMap<Suspect> {
  const isSaved = ({ compared, pairs }: Partial<SavedPairs>): boolean =>
    Array.isArray(compared) && Array.isArray(pairs) && pairs.every(Array.isArray);
  const file = new JsonLines<SavedPairs>(workgraph.place, 'conflicts', isSaved);
  const saved = which === 'all' ? undefined : file.read()[0];
  const byVersion = new Map(decisionsOf(workgraph).map((each) => [versionOf(each), each]));
  const compared = new Set(saved?.compared);
  const pairs = (saved?.pairs ?? []).filter(([first, second]) => byVersion.has(first) && byVersion.has(second));
  const due = [...byVersion].flatMap(([version, decision]) => (compared.has(version) ? [] : decision));
  if (byVersion.size > 1 && due.length > 0 && (which !== 'few' || due.length <= MAX_COMPARED_IN_PASSING)) {
    pairs.push(...findPairs(conflictIndexOf(workgraph), due));
    file.replace([{ compared: [...byVersion.keys()], pairs }]);
  }
  const suspects = new MultiMap<Suspect>();
  for (const [first, second, reason] of pairs) {
    suspects.add(first, { decision: byVersion.get(second) as Decision, reason });
    suspects.add(second, { decision: byVersion.get(first) as Decision, reason });
  }
  return suspects;
}

/** A decision that becomes active has a changed file, and is compared then. */
function findPairs(index: ConflictIndex, due: readonly Decision[]): SavedPairs['pairs'] {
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

function loadGists(workgraph: Workgraph): Map<Decision, Gist> {
  const { place, vocabulary, config } = workgraph;
  const file = new JsonLines<SavedGist>(place, 'gists', ({ title, when, keywords, opening, amounts, rejects }) =>
    [title, when, keywords, opening, amounts, rejects].every(Array.isArray),
  );
  const language = hashName(JSON.stringify([BUILD, config.glossary, vocabulary]));
  const rows = file.read();
  const saved = new Map(rows.map((row) => [row.version, row]));
  const read = conceptReader(workgraph);
  const gists = new Map(
    decisionsOf(workgraph).map((decision) => {
      const version = `${versionOf(decision)} ${language}`;
      return [decision, saved.get(version) ?? { version, ...gistOf(decision, bodyOf(workgraph, decision), read) }];
    }),
  );
  if (rows.length > 2 * gists.size) file.replace([...gists.values()]);
  else file.append([...gists.values()].filter(({ version }) => !saved.has(version)));
  return gists;
}

function bodyOf(workgraph: Workgraph, decision: Decision): string {
  try {
    return withoutComments(workgraph.body(decision)).slice(0, MAX_BODY_CHARACTERS);
  } catch {
    // The file has just gone or broken, which must not stop other decisions from being served.
    return '';
  }
}
