// Nobody typed these texts, and most of their words are noise, so the ranking's confidence says little about them. A
// decision comes for one rare name that it shares with the text, for a whole clause of an error, or for several rare words.
import { applicableDecisions } from '../graph/applicable.ts';
import type { Hosts } from '../graph/standing.ts';
import type { Decision } from '../model/records.ts';
import { findCommonRank, stemOf } from './analysis/english.ts';
import { termsOf } from './analysis/terms.ts';
import { decisionOfAsk } from './ask-index.ts';
import { STRONG_MATCH } from './constants.ts';
import { fieldsIn } from './corpus.ts';
import type { Analyzer } from './query/analyzer.ts';
import { analyzeText, type Concept, type Variant } from './query/concepts.ts';
import { inOrder } from './scores.ts';
import type { Indexes } from './search-index.ts';

/** Text that no person typed: the error lines of a command's output, or one simple command or path (`action`). */
export interface MachineText {
  readonly text: string;
  readonly kind: 'error' | 'action';
  readonly hosts: Hosts;
}

/** Errors of every kind have these words. */
const ERROR_NOISE =
  /\b(?:errors?|errno|err|fail(?:ed|ure)?|fatal|warning|exit|code|line|returned|git|npm|no such file or directory)\b/gi;
/** The reporting program, addresses, paths and positions say where an error happened, not what it is. */
const ERROR_PLACES = /^[\w.-]+: |\S*[a-z.]\/\S*|:\d+\b|\b(?:line|column|position) \d+/gm;
/** `EADDRINUSE`, `client_max_body_size`, `ModuleNotFoundError`, and an HTTP status. */
const ERROR_NAMES =
  /\bE[A-Z]{5,}\b|\b[A-Za-z]+_\w+|\b(?:[A-Z][a-z]+){3,}\b|(?<![\d.])\b[45]\d\d\b(?![.,]\d| ?(?:ms|bytes))/g;
/** Used for all kinds of work, so that a decision which names one is rarely about this use of it. */
const GENERAL_PROGRAM =
  /^(?:git|npm|npx|node|python|pip|php|go|cargo|java|ruby|perl|docker|curl|tar|cp|mv|rm|ln|ps|du|df|make|install|service|kill|open|watch|patch|file)[\d.]*$/;

/** The decisions in force that the text gives strong evidence for, with their refinements. */
export function findStrongMatches(given: MachineText, indexes: Indexes, analyzer: Analyzer): Decision[] {
  const { graph, keywords } = indexes;
  const start = given.text.slice(0, STRONG_MATCH.characters);
  const text = given.kind === 'error' ? start.replace(ERROR_PLACES, ' ').replace(ERROR_NOISE, ' ') : start;
  const names = new Set(
    (given.kind === 'error' ? (text.match(ERROR_NAMES) ?? []) : actionNames(text)).map((name) => name.toLowerCase()),
  );
  const analyzed = analyzeText(text, analyzer, { correctTypos: false });
  const points = new Map<string, number>();
  const add = (found: ReadonlyMap<string, number>): void => {
    const rarity = Math.min(1, STRONG_MATCH.fewDecisions / found.size);
    for (const [key, each] of found) points.set(key, (points.get(key) ?? 0) + each * rarity);
  };
  for (const concept of analyzed.concepts) add(pointsFor(concept, names.has(concept.text.toLowerCase()), indexes));
  for (const [keyword, { text: said, words }] of analyzed.keywords) {
    if (words > 1 || !isCommonWord(said))
      add(new Map(keywords.decisionsWith(keyword).map((key) => [key, STRONG_MATCH.keyword])));
  }
  for (const clause of given.kind === 'error' ? new Set(text.split(/[\n:;,()[\]]/)) : []) {
    const terms = [...new Set(termsOf(clause))];
    const keys = terms.length < 2 ? [] : decisionsWithAll(terms, indexes);
    add(new Map(keys.map((key) => [key, terms.length * STRONG_MATCH.clauseWord])));
  }
  const ranked = inOrder(points);
  const least = Math.max(STRONG_MATCH.needed, (ranked[0]?.[1] ?? 0) * STRONG_MATCH.shareOfBest);
  const matched = ranked
    .flatMap(([key, each]) => (each >= least ? (graph.atKey(key) ?? []) : []))
    .filter((record) => record.kind === 'decision')
    .filter((decision) => applicableDecisions(graph, [decision], given.hosts).length > 0);
  return applicableDecisions(graph, matched.slice(0, STRONG_MATCH.most), given.hosts);
}

/** The keys of the few decisions that have all these terms, in their text or in one of their `asks`. */
function decisionsWithAll(terms: readonly string[], { decisions, asks }: Indexes): string[] {
  return [decisions, asks.corpus].flatMap((corpus) => {
    if (corpus.frequency(terms) > STRONG_MATCH.manyDecisions) return [];
    const keys = corpus.search([terms])(terms).strengths.keys();
    return corpus === decisions ? keys : keys.map(decisionOfAsk);
  });
}

/** A command's program (`redis-cli`, and also `redis`), or a path's file name. */
function actionNames(text: string): string[] {
  const name = text.split(' ', 1)[0]?.split('/').at(-1) ?? '';
  const names = text.includes(' ') ? [name, name.split(/[.-]/, 1)[0] ?? ''] : isCommonWord(name) ? [] : [name];
  return names.filter((each) => !GENERAL_PROGRAM.test(each));
}

/** By the key of each decision that has the concept, in its own spelling or as a synonym. */
function pointsFor(
  { variants, weight, text }: Concept,
  isName: boolean,
  { decisions, asks }: Indexes,
): Map<string, number> {
  const points = new Map<string, number>();
  // A number that is no error's code is a size, a port or a time.
  if (!isName && /^\d+$/.test(text)) return points;
  const pointsOf = (variant: Variant, fields: readonly string[]): number => {
    const isHeadline = fields.some((field) => field !== 'topics' && field !== 'body');
    if (isName && !variant.source && (isHeadline || !isCommonWord(text))) return STRONG_MATCH.name;
    return weight * variant.weight * (isHeadline ? 1 : STRONG_MATCH.body);
  };
  for (const corpus of [decisions, asks.corpus]) {
    const rare = variants.filter((variant) => corpus.frequency(variant.terms) <= STRONG_MATCH.manyDecisions);
    const matchesOf = corpus.search(rare.map((variant) => variant.terms));
    for (const variant of rare) {
      const matches = matchesOf(variant.terms);
      for (const found of matches.strengths.keys()) {
        const key = corpus === decisions ? found : decisionOfAsk(found);
        points.set(key, Math.max(pointsOf(variant, fieldsIn(matches, found)), points.get(key) ?? 0));
      }
    }
  }
  return points;
}

function isCommonWord(word: string): boolean {
  return findCommonRank(stemOf(word.toLowerCase())) !== undefined;
}
