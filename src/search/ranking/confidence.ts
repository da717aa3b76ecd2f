import { scriptOf } from '../analysis/chunks.ts';
import { CONFIDENCE, CONFIDENCE_WEIGHTS, NEAR_MISSES } from '../constants.ts';
import type { Concept } from '../query/concepts.ts';
import type { ParsedQuery } from '../query/parse.ts';
import { Scores } from '../scores.ts';
import { findMatch, type ScoredConcept, type TextScores } from './text-scores.ts';

type Features = Record<keyof typeof CONFIDENCE_WEIGHTS, number>;

/**
 * Decides between an answer and silence. Almost any sentence shares a rare word with some record, so a good score
 * proves little alone. A logistic regression weighs it against what the request and the store are like.
 */
export class Confidence {
  readonly #text: TextScores;
  readonly #query: ParsedQuery;
  readonly #limit: number;
  readonly #ofRequest: Omit<Features, 'score' | 'matchedWords' | 'bodyAmongMuchText'>;
  /** From 0, in all but large stores of long records, to 1. */
  readonly #muchText: number;

  constructor(text: TextScores, query: ParsedQuery) {
    const { concepts, corpus } = text;
    const unknown = sum(text.unknown.filter(isProse), (concept) => {
      // An English store lacks most Korean words whatever they are about, so there they say less.
      const share = corpus.shareIn(scriptOf(concept.text)) / CONFIDENCE.fullScriptShare;
      return concept.weight * Math.min(1, CONFIDENCE.foreignScript + share);
    });
    // The weights were fitted on stores up to this size. A larger one is judged like a sample of that size.
    const size = Math.min(corpus.size, CONFIDENCE.largestStore);
    const topical = sum(concepts, (each) => {
      const count = headlineCount(each);
      return count && each.concept.weight * Math.log1p(Math.max(1, (count * size) / corpus.size));
    });
    const known = sum(concepts, (each) => each.concept.weight);
    this.#limit =
      known < (known + unknown) * CONFIDENCE.minKnownShare
        ? known / (known + unknown) / CONFIDENCE.minKnownShare
        : Number.POSITIVE_INFINITY;
    this.#muchText = Math.min(1, Math.max(0, Math.log((size * corpus.averageLength) / CONFIDENCE.muchText)));
    this.#text = text;
    this.#query = query;
    this.#ofRequest = {
      bias: 1,
      topicality: topical / (known + unknown + 0.5),
      unknownWords: Math.log1p(unknown),
      storeSize: Math.log(Math.min(corpus.size + text.askCount, CONFIDENCE.largestStore) + CONFIDENCE.sizeSmoothing),
    };
  }

  /** How sure it is that this record answers the request, where 1 is sure enough to serve it. */
  of(key: string): number {
    return this.#weigh(key, CONFIDENCE_WEIGHTS);
  }

  /** The same for naming it as a near miss. A title costs little, however long the record is. */
  ofTitle(key: string): number {
    return this.#weigh(key, { ...CONFIDENCE_WEIGHTS, bodyAmongMuchText: NEAR_MISSES.bodyAmongMuchText });
  }

  /** The cases that need no regression. It is fitted without them. */
  findPlainVerdict(key: string): 'sure' | 'chance' | undefined {
    const matched = this.#matched(key);
    if (matched.length === 0) return 'chance';
    if (this.#query.isLookup || matched.some((each) => this.#isDecisive(each, key))) return 'sure';
    return matched.length === 1 && matched.every((each) => this.#isCoincidence(each, key)) ? 'chance' : undefined;
  }

  /**
   * Whether a decision with a `when` is served after a better match. It has said when it applies, so it must be sure
   * enough by itself, and by more than one word of a long request that none of its triggers has.
   */
  mayFollow(key: string): boolean {
    const [first, second] = this.#matched(key);
    const fields = (first && findMatch(first, key)?.fields) ?? [];
    const isOneWord = !second && fields.every((field) => field === 'title' || field === 'body');
    return this.of(key) >= 1 && !(isOneWord && this.#query.wordCount > CONFIDENCE.shortRequest);
  }

  featuresOf(key: string): Features {
    return {
      ...this.#ofRequest,
      bodyAmongMuchText: this.#muchText && this.#muchText * this.#shareInLongBody(key),
      score: Math.log(this.#text.byKey.get(key)),
      matchedWords: Math.log(
        sum(this.#matched(key), (each) => each.concept.weight * (findMatch(each, key)?.variant.weight ?? 0)),
      ),
    };
  }

  #weigh(key: string, weights: Features): number {
    const verdict = this.findPlainVerdict(key);
    if (verdict === 'chance') return 0;
    const features = this.featuresOf(key);
    const logOdds = sum(Object.keys(features) as (keyof Features)[], (name) => weights[name] * features[name]);
    const confidence = Math.min(this.#limit, Math.exp(logOdds / CONFIDENCE.root)) / this.#query.profile.minConfidence;
    return verdict === 'sure' ? Math.max(1, confidence) : confidence;
  }

  /** The share of the record's score that comes from words which only its body has. It is less for a short body. */
  #shareInLongBody(key: string): number {
    const { corpus, byKey } = this.#text;
    const inBody = this.#matched(key).filter((each) => findMatch(each, key)?.fields.join() === 'body');
    const score = sum(inBody, ({ weight, strengths }) => weight * strengths.get(key));
    return score && (score / byKey.get(key)) * Math.min(1, corpus.lengthOf(key, 'body') / CONFIDENCE.longBody);
  }

  #matched(key: string): ScoredConcept[] {
    return this.#text.concepts.filter(({ strengths }) => strengths.has(key));
  }

  /** In a short request, a technical word that few records have is enough, whatever stands beside it: `인증서 만료`. */
  #isDecisive(scored: ScoredConcept, key: string): boolean {
    const { concept, strengths } = scored;
    if (!concept.isTechnical || this.#query.wordCount > CONFIDENCE.shortRequest) return false;
    const match = findMatch(scored, key);
    const isFew = strengths.size <= CONFIDENCE.fewRecords;
    const isInHeadline = match?.fields[0] !== 'body';
    return match?.variant.source === 'glossary' ? isFew && isInHeadline : isFew || isInHeadline;
  }

  /** One ordinary word, used in passing: "logs eat the disk". */
  #isCoincidence(scored: ScoredConcept, key: string): boolean {
    const fields = findMatch(scored, key)?.fields ?? [];
    const { weakFields } = this.#query.profile;
    return scored.concept.weight < CONFIDENCE.distinctiveWord && fields.every((field) => weakFields.includes(field));
  }
}

/** File names, values and identifiers are new in every request, so it says nothing that no record has them. */
function isProse({ isValue, isPart, text }: Concept): boolean {
  return !isValue && !isPart && !/[\d_]/.test(text);
}

/** How many records are about the concept: they have it in a title, a trigger or a topic, and not only in the body. */
function headlineCount({ variants, inAsks }: ScoredConcept): number {
  const count = variants.reduce((all, each) => all.merge(each.headlines, Math.max), Scores.NONE).size;
  return count || Math.min(1, inAsks.size);
}

function sum<Item>(items: readonly Item[], amountOf: (item: Item) => number): number {
  return items.reduce((total, item) => total + amountOf(item), 0);
}
