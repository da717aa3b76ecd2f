/** Every number that decides what is ranked, served or left out. `npm run eval` shows what a change to one does. */

/** What differs between a request that somebody made (`tool`) and a lookup that a hook makes automatically (`hook`). */
export interface Profile {
  /** The confidence that the best match by words needs. */
  readonly minConfidence: number;
  /** A decision that no trigger brings must score this share of the best score. */
  readonly shareOfBest: number;
  /** The same for one with no `when`, as most imported ones are. Its score says less about when it applies. */
  readonly shareWithoutWhen: number;
  /** In place of `shareOfBest` when the agent gave `terms`: then the best match is seldom chance. */
  readonly shareWithTerms: number;
  /** Words fill the answer only up to this many decisions. Triggers have no limit. */
  readonly maxRanked: number;
  /** One ordinary word that a record has only in these fields is no match. */
  readonly weakFields: readonly string[];
  /** A one-word request brings whatever has the word, and a topic's name brings its file. */
  readonly answersLookups: boolean;
  readonly servesProposals: boolean;
  readonly maxTasks: number;
}

export const PROFILES = {
  tool: {
    minConfidence: 1,
    shareOfBest: 0.39,
    shareWithoutWhen: 0.25,
    shareWithTerms: 0.43,
    maxRanked: 5,
    weakFields: ['body'],
    answersLookups: true,
    servesProposals: true,
    maxTasks: 3,
  },
  hook: {
    minConfidence: 1.25,
    shareOfBest: 0.7,
    shareWithoutWhen: 0.7,
    shareWithTerms: 0.7,
    maxRanked: 3,
    weakFields: ['body', 'title'],
    answersLookups: false,
    servesProposals: false,
    maxTasks: 0,
  },
} satisfies Record<string, Profile>;

/** One weight for each file in ranking/signals. A trigger adds its weight to the score; a boost adds that share of it. */
export const SIGNAL_WEIGHTS = {
  id: 100,
  action: 1,
  ask: 1,
  keyword: 0.6,
  bundle: 0.3,
  title: 0.8,
  taskTopic: 1,
  relatedTopic: 0.2,
  sharedTopic: 2,
};

/** How much each word of a query counts. A whole, uncommon word counts 1. */
export const QUERY = {
  /** A part of a compound word. */
  part: 0.5,
  /** The commonest English word. The weight grows to 1 with the word's rank. */
  commonestWord: 0.4,
  /** Numbers, Korean verbs and common nouns, and words of one syllable or character. */
  lightWord: 0.5,
  /** Korean, Japanese and Chinese nouns, for which there is no frequency list. */
  cjkWord: 0.8,
  /** A file name or a quoted value in the request's text. */
  value: 0.25,
  correctedTypo: 0.8,
  /** A word that only starts with what was typed, in `search`. */
  completion: 0.5,
};

/** Beside 1 for the query's own word. */
export const SYNONYM_WEIGHTS = { vocabulary: 0.9, alias: 0.9, glossary: 0.65 };

/** The body must stay last: a match's first field tells whether it is only there. */
export const FIELD_BOOSTS = { title: 1, when: 3, keywords: 2, topics: 1, body: 1 };

export const SCORING = {
  /** The BM25 score that gives half the full strength, as a multiple of the idf of a word in one record. */
  halfStrength: 1.4,
  /** Below 1, since a strength includes BM25's idf already. This one is shared by a word and its synonyms. */
  idfPower: 0.7,
  /** Added to the number of records. Without it, a word in two records of three would count as common. */
  idfSmoothing: 20,
  /** The words of a replaced decision say less about its successor than the successor's own. */
  replaced: 0.9,
  /** The number of plain characters at which a path or command pattern is half as specific as can be. */
  halfSpecificPattern: 10,
  /** The best matches whose topics count for `sharedTopic`. */
  topicVoters: 3,
};

/** The logistic regression of ranking/confidence.ts. `node bench/eval/fit.js` fits it again after a change to scoring. */
export const CONFIDENCE_WEIGHTS = {
  bias: 7.87,
  /** The record's score by words (log). */
  score: 1.41,
  /** How many of the request's words it has, by weight (log). */
  matchedWords: 1.86,
  /** How often the request's words stand in the titles and triggers of the store. */
  topicality: 2.92,
  /** The weight of the request's words that no record has (log). */
  unknownWords: -1.16,
  /** More records, and more asks, match by chance more often (log). */
  storeSize: -1.21,
  /**
   * A great deal of prose has every everyday word, so there a match in a body says little. This is 1 below the fitted
   * value, because a needless long record costs many more tokens than a short one.
   */
  bodyAmongMuchText: -4.55,
};

export const CONFIDENCE = {
  /** Confidence is this root of the odds, so that it grows about as the score does. */
  root: 4,
  sizeSmoothing: 20,
  /** In different terms of each body, over all records: about a hundred design documents. */
  muchText: 20_000,
  /** In different terms. */
  longBody: 100,
  largestStore: 400,
  /** The least that an unknown word counts, when no record is in its script. */
  foreignScript: 0.25,
  /** The share of records in a script at which its unknown words count in full. */
  fullScriptShare: 0.25,
  /** A word that weighs less than this is an ordinary one. */
  distinctiveWord: 0.65,
  /** In words, stop words aside. */
  shortRequest: 4,
  fewRecords: 3,
  /** A request with a smaller share of known words is about something else, however small the store. */
  minKnownShare: 0.2,
};

export const NEAR_MISSES = {
  /** Below this confidence, the best matches are chance. */
  minConfidence: 0.5,
  /** In place of the weight of that name in `CONFIDENCE_WEIGHTS`. */
  bodyAmongMuchText: -2,
  shareOfBest: 0.4,
  /** More than a line holds, so that a hook can leave out those it has named before. */
  most: 8,
};

/** With an embedding model. Scores and gaps are on the scale of `Similarities`. */
export const SEMANTIC = {
  /** What the best match by words adds to its similarity. */
  wordWeight: 2.2,
  /** What the first place among the decisions that words would serve adds. It falls to 0 over this many places. */
  placeWeight: 1.5,
  places: 8,
  /** At this similarity of the best candidate, the confidence is left as it is. */
  neutral: 0.8,
  /** Each step of this size above or below doubles or halves the confidence, within the two limits. */
  doubling: 1,
  minFactor: 1 / 8,
  maxFactor: 3,
  /** A decision that the words would serve is dropped this far behind the best. */
  gapToDrop: 6,
  /** One that they would not is added within this gap, if it has this part of the profile's `shareOfBest`. */
  gapToAdd: 3,
  shareToAdd: 0.3,
  /** There are near misses once the best score reaches this, and they are within the gap of it. */
  nearMissScore: 1,
  nearMissGap: 6,
  /** `search` lists a record that shares no word with the query from this similarity on. */
  listed: 1,
};

export const RELATED_TASKS = { shareOfBest: 0.6 };

/** Evidence for strong-matches.ts, in points. An uncommon word that few decisions have, in a title or a trigger, counts 1. */
export const STRONG_MATCH = {
  needed: 1.5,
  /** A program, a file's name, an identifier or an error's code, wherever the decision has it. */
  name: 2,
  keyword: 1,
  /** For each word of a whole clause of an error, such as "database is locked", that one decision has. */
  clauseWord: 0.5,
  /** The share that any other word counts when it is only in the body. */
  body: 0.5,
  /** A word in more decisions than this counts less in proportion. */
  fewDecisions: 3,
  shareOfBest: 0.75,
  most: 2,
  /** A word in more decisions than this would count almost nothing, so its postings are not read. */
  manyDecisions: 100,
  characters: 2400,
};

/** Time follows the postings read, so a query is cut down to its most distinctive concepts. The first always counts. */
export interface Effort {
  readonly concepts: number;
  readonly postings: number;
}

export const EFFORT = {
  decisions: { concepts: 16, postings: 1000 },
  tasks: { concepts: 6, postings: 400 },
  /** A list must be complete, however common its words. */
  listing: { concepts: 16, postings: Number.POSITIVE_INFINITY },
} satisfies Record<string, Effort>;

export const LIMITS = {
  /** Decisions that only their words bring. */
  candidates: 24,
  keywordHits: 200,
  nearestTopics: 3,
  completions: 16,
  /** Finding a word's neighbours is slow. A longer text has other words to go by, and a log has no typos. */
  wordsToCorrect: 30,
  /** A pasted log may hold thousands of paths and commands, and each is matched against the store's patterns. */
  pathsInText: 24,
  commandsInText: 12,
  commandCharacters: 200,
  actionCharacters: 1000,
};
