import type { Hosts } from '../../graph/standing.ts';
import { ancestorsOf } from '../../graph/task-relations.ts';
import { StoreError } from '../../model/errors.ts';
import { bare } from '../../model/ids.ts';
import { MAX_QUERY_CHARACTERS } from '../../model/limits.ts';
import type { Topic, WorkRecord } from '../../model/records.ts';
import { LIMITS, PROFILES, type Profile, QUERY } from '../constants.ts';
import type { ContextRequest } from '../request.ts';
import type { Indexes } from '../search-index.ts';
import type { Analyzer } from './analyzer.ts';
import { type AnalyzedText, analyzeText, type Concept } from './concepts.ts';
import { hostNamesIn, recordsIn } from './mentions.ts';

/** A request, and all that has been read from it. */
export interface ParsedQuery {
  readonly request: ContextRequest;
  readonly profile: Profile;
  /** The person's own words. */
  readonly text: AnalyzedText;
  /** What is ranked: the concepts of the text, of the terms, of the names of the files and of the command. */
  readonly concepts: readonly Concept[];
  /** Of the text, stop words aside. */
  readonly wordCount: number;
  /** A one-word request, which asks for every record that has the word. */
  readonly isLookup: boolean;
  /** The records whose ids the text has. */
  readonly named: readonly WorkRecord[];
  /** The files of the routines that the text names, and of the topic that is the whole text. */
  readonly routines: readonly Topic[];
  /** The topics whose decisions all come. */
  readonly bundles: readonly string[];
  /** Those of the current task and its parents. */
  readonly taskTopics: readonly string[];
  readonly hosts: Hosts;
}

const PATH_OR_WORD = /[\w./~-]+/g;
const ASCII_RUN = /[!-~]+/g;
/** One quoted word, a path, a variable, or a name with an extension. */
const VALUE = /^(["']).*\1|[/$]\w|\w\.[a-z]/;

export function refuseLongQuery(query: string): void {
  if (query.length <= MAX_QUERY_CHARACTERS) return;
  throw new StoreError(
    'limit',
    `The query has ${query.length} characters, and the limit is ${MAX_QUERY_CHARACTERS}.`,
    'Send the request itself, and only the lines of a log that matter.',
  );
}

export function parseQuery(request: ContextRequest, { graph, others }: Indexes, analyzer: Analyzer): ParsedQuery {
  const { query, currentTask } = request;
  refuseLongQuery(query + (request.terms ?? ''));
  const profile: Profile = PROFILES[request.profile ?? 'tool'];
  const text = analyzeText(query, analyzer);
  // `file-sync` is two words, not those two and the compound as a third.
  const wordCount = text.concepts.filter((concept) => !concept.isPart).length;
  const wholeTopics = [...text.topics].filter(([, { words }]) => words >= wordCount).map(([topic]) => topic);
  const routines = topicsOutsidePaths(query, text, analyzer).flatMap((topic) =>
    graph
      .topicFiles(topic)
      .filter((file) => others.isRoutine(file) || (profile.answersLookups && wholeTopics.includes(topic))),
  );
  return {
    request,
    profile,
    text,
    concepts: conceptsOf(request, text, analyzer),
    wordCount,
    isLookup: profile.answersLookups && wordCount === 1 && !request.terms && /^\S+$/.test(query.trim()),
    named: recordsIn(query, graph),
    routines,
    bundles: [...new Set([...wholeTopics, ...routines.map((file) => bare(file.id))])],
    taskTopics: currentTask ? [currentTask, ...ancestorsOf(graph, currentTask)].flatMap((task) => task.topics) : [],
    hosts: new Set([...request.hosts, ...hostNamesIn(query, text)]),
  };
}

/** `deploy/a.conf` does not ask for the deploy routine. */
function topicsOutsidePaths(query: string, text: AnalyzedText, analyzer: Analyzer): string[] {
  const hasPath = text.topics.size > 0 && query.includes('/');
  const prose = hasPath && query.replace(PATH_OR_WORD, (word) => (word.includes('/') ? ' ' : word));
  return [...(prose ? analyzeText(prose, analyzer) : text).topics.keys()];
}

/** "Append these" says nothing, but the path `redirects.map` does, even to a decision that has no `paths`. */
function conceptsOf(request: ContextRequest, text: AnalyzedText, analyzer: Analyzer): Concept[] {
  const { query, terms = '', paths = [], command = '' } = request;
  const read = (words: string): readonly Concept[] =>
    words.trim() ? analyzeText(words, analyzer, { correctTypos: false }).concepts : [];
  const prose = query.replace(ASCII_RUN, (word) => (VALUE.test(word) ? ' ' : word));
  const inProse = prose === query ? undefined : new Set(analyzeText(prose, analyzer).concepts.map((each) => each.text));
  const typed = text.concepts.map((each) =>
    inProse && !inProse.has(each.text) ? { ...each, isValue: true, weight: each.weight * QUERY.value } : each,
  );
  const action = [...paths.map((path) => path.split('/').at(-1)), command].join(' ').slice(0, LIMITS.actionCharacters);
  const concepts = new Map<string, Concept>();
  for (const concept of [...typed, ...read(terms), ...read(action).map((each) => ({ ...each, isValue: true }))]) {
    const name = concept.variants[0]?.terms.join(' ') ?? '';
    if (concept.weight > (concepts.get(name)?.weight ?? 0)) concepts.set(name, concept);
  }
  return [...concepts.values()];
}
