import type { Graph } from '../../graph/graph.ts';
import type { Hosts } from '../../graph/standing.ts';
import { StoreError } from '../../model/errors.ts';
import { MAX_QUERY_CHARACTERS } from '../../model/limits.ts';
import type { WorkRecord } from '../../model/records.ts';
import type { ContextRequest } from './context.ts';
import type { Language } from './language.ts';
import { namesIn, recordsIn } from './mentions.ts';
import { type Concept, type Reading, readText } from './reading.ts';

/** A request, and all that has been read from it. */
export interface Question {
  readonly request: ContextRequest;
  readonly reading: Reading;
  /** Those of the query, and those of the names of its files and of its command. */
  readonly concepts: readonly Concept[];
  readonly named: readonly WorkRecord[];
  /** The topics that the query names outside its paths: `deploy/a.conf` does not ask for the deploy routine. */
  readonly topics: readonly string[];
  /** The topics whose name is all that the query says. */
  readonly bareTopics: readonly string[];
  readonly hosts: Hosts;
}

const PATH_OR_WORD = /[\w./~-]+/g;
const MAX_ACTION_CHARACTERS = 1000;

export function refuseLongQuery(query: string): void {
  if (query.length <= MAX_QUERY_CHARACTERS) return;
  throw new StoreError(
    'limit',
    `The query has ${query.length} characters, and the limit is ${MAX_QUERY_CHARACTERS}.`,
    'Send the request itself, and only the lines of a log that matter.',
  );
}

export function readQuestion(request: ContextRequest, graph: Graph, language: Language): Question {
  const { query } = request;
  refuseLongQuery(query);
  const reading = readText(query, language);
  const bareTopics = [...reading.topics].filter(([, { words }]) => words >= reading.concepts.filter(isSaid).length);
  return {
    request,
    reading,
    concepts: withActionWords(reading.concepts, request, language),
    named: recordsIn(query, graph),
    topics: topicsOutsidePaths(query, reading, language),
    bareTopics: bareTopics.map(([topic]) => topic),
    hosts: new Set([...request.hosts, ...namesIn(query, reading)]),
  };
}

function topicsOutsidePaths(query: string, reading: Reading, language: Language): string[] {
  const hasPath = reading.topics.size > 0 && query.includes('/');
  const prose = hasPath && query.replace(PATH_OR_WORD, (word) => (word.includes('/') ? ' ' : word));
  return [...(prose ? readText(prose, language) : reading).topics.keys()];
}

/** `file-sync` is two words, not those two and the compound as a third. */
function isSaid(concept: Concept): boolean {
  return !concept.isPart;
}

/** "Append these" says nothing, but `redirects.map` does, even to a decision that has no `paths`. */
function withActionWords(
  said: readonly Concept[],
  { paths = [], command = '' }: ContextRequest,
  language: Language,
): Concept[] {
  const text = [...paths.map((path) => path.split('/').at(-1)), command].join(' ').slice(0, MAX_ACTION_CHARACTERS);
  const concepts = new Map(said.map((concept) => [concept.text, concept]));
  for (const concept of text.trim() ? readText(text, language, { mendsSlips: false }).concepts : [])
    if (!concepts.has(concept.text)) concepts.set(concept.text, concept);
  return [...concepts.values()];
}
