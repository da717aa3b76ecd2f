import type { Graph } from '../../graph/graph.ts';
import type { Synonyms } from '../../model/records.ts';
import { memoize } from '../analysis/memoize.ts';
import { type Dictionary, phraseKey, phraseTerms } from '../analysis/phrases.ts';
import { Thesaurus } from '../analysis/thesaurus.ts';
import { SYNONYM_WEIGHTS } from '../constants.ts';
import { GLOSSARY } from '../glossary/terms.ts';

export type SynonymSource = keyof typeof SYNONYM_WEIGHTS;

/** Another way to say a phrase. */
export interface Synonym {
  readonly text: string;
  readonly key: string;
  readonly terms: readonly string[];
  readonly weight: number;
  /** The least trusted source on the way to it. */
  readonly source: SynonymSource;
}

/** What a phrase of a query expands to. */
export interface Expansion {
  readonly synonyms: readonly Synonym[];
  /** The topics that the phrase names. */
  readonly topics: readonly string[];
}

export interface SynonymSources {
  readonly vocabulary: readonly Synonyms[];
  readonly glossary: boolean;
}

let builtIn: Thesaurus | undefined;

function loadGlossary(): Thesaurus {
  builtIn ??= new Thesaurus([], GLOSSARY);
  return builtIn;
}

/** The topic's name first, then whatever else it is called. */
function namesOf(graph: Graph, topic: string): string[] {
  return [topic, ...graph.topicFiles(topic).flatMap((file) => [...file.aliases, file.title])];
}

/** What phrases mean in a store: by the glossary, the vocabulary and the topics' names as they are when it is made. */
export class SynonymMap implements Dictionary {
  readonly #glossary: Thesaurus;
  readonly #vocabulary: Thesaurus;
  readonly #topics: Thesaurus;
  readonly of: (key: string) => Expansion = memoize((key) => this.#follow(key));
  readonly hasPrefix: (prefix: string) => boolean = memoize((prefix) =>
    [this.#glossary, this.#vocabulary, this.#topics].some((thesaurus) => thesaurus.hasPrefix(prefix)),
  );

  constructor(graph: Graph, { vocabulary, glossary }: SynonymSources) {
    this.#glossary = glossary ? loadGlossary() : new Thesaurus([]);
    this.#vocabulary = new Thesaurus(vocabulary.map(({ term, aliases }) => [term, ...aliases]));
    this.#topics = new Thesaurus(graph.topicNames().map((topic) => namesOf(graph, topic)));
  }

  has(key: string): boolean {
    return this.#glossary.has(key) || this.isOwn(key);
  }

  /** Whether the store's owner wrote this phrase down. */
  isOwn(key: string): boolean {
    return this.#vocabulary.has(key) || this.#topics.has(key);
  }

  termsLike(word: string): string[] {
    return [this.#glossary, this.#vocabulary, this.#topics].flatMap((thesaurus) => thesaurus.termsLike(word));
  }

  /** One step through each source in turn, so that 証明書 reaches `cert` and then the topic that has that alias. */
  #follow(key: string): Expansion {
    const own: Synonym = { text: key, key, terms: [], weight: 1, source: 'vocabulary' };
    const found = new Map<string, Synonym>();
    const topics = new Set<string>();
    const step = (source: SynonymSource, next: (from: Synonym) => readonly string[]): void => {
      for (const from of [own, ...found.values()]) {
        const weight = from.weight * SYNONYM_WEIGHTS[source];
        const weakest = from.source === 'glossary' ? from.source : source;
        for (const text of next(from)) {
          if (weight > (found.get(text)?.weight ?? 0))
            found.set(text, { text, key: phraseKey(text), terms: phraseTerms(text), weight, source: weakest });
        }
      }
    };
    step('glossary', (from) => this.#glossary.groupsOf(from.key).flat());
    step('vocabulary', (from) => this.#vocabulary.groupsOf(from.key).flat());
    // The owner's slang stands for a word whose translations the glossary has.
    step('glossary', (from) => (from.source === 'vocabulary' ? this.#glossary.groupsOf(from.key).flat() : []));
    step('alias', (from) =>
      this.#topics.groupsOf(from.key).flatMap(([name = '', ...aliases]) => {
        topics.add(name);
        // Two aliases of one topic, such as ssh and vpn, are not each other's synonyms.
        return phraseKey(name) === key ? [name, ...aliases] : [name];
      }),
    );
    return { synonyms: [...found.values()], topics: [...topics].sort() };
  }
}
