// Finds decisions that may contradict each other. It compares words, not meaning, so a result is only a suspicion.
// A false one costs tokens at every serving, so each rule below asks for more than a shared subject.
import { MultiMap } from '../graph/multi-map.ts';
import { fold } from '../model/ids.ts';
import type { Decision } from '../model/records.ts';
import type { ReadConcepts } from './analysis/concepts.ts';

/** A decision states its point first. */
const OPENING_CHARACTERS = 300;
const MAX_PHRASES = 12;
const WEIGHTS = { title: 1, when: 1.2, keywords: 0.5, opening: 0.3, topics: 1 };
/** In a smaller store every word would seem common. */
const MIN_STORE_SIZE = 30;
/** A concept that more decisions have is not used to find candidates. */
const MAX_HOLDERS = 40;
/** A name that more titles have is a subject of the store, and not one decision's choice. */
const MAX_TITLES_WITH_NAME = 3;
/** Cosine similarities, from 0 to 1. */
const SIMILARITY = { near: 0.2, similarTitle: 0.35, sameOpening: 0.7, opposedTitle: 0.7, same: 0.8 };

/** Words that say how much, or that it is a rule, but not what it is about. */
const FILLER =
  /\b(?:max(?:imum)?|min(?:imum)?|limits?|limited|cap(?:ped)?|size|use[sd]?|using|always|never|rules?|decisions?|set|keep|kept|(?:en|dis)abled?|allow(?:ed)?|fine|forbidden)\b|(?:최대|최소|제한|한도|용량|크기|사용|규칙|항상|절대)[가-힣]*/gi;
const AMOUNT = /(?<![\p{L}\d._-])v?(\d+(?:[.:]\d+)*) ?(%|[a-z]+\b|초|분|시간|일|주|개월|년|개|회|번|메가|기가)?/giu;
const UNITS: [RegExp, kind: string, factor: number][] = [
  [/^k(?:i?b)?$/, 'bytes', 1],
  [/^(?:m(?:i?b)?|메가)$/, 'bytes', 2 ** 10],
  [/^(?:g(?:i?b)?|기가)$/, 'bytes', 2 ** 20],
  [/^ms$/, 'time', 0.001],
  [/^(?:s|secs?|seconds?|초)$/, 'time', 1],
  [/^(?:mins?|minutes?|분)$/, 'time', 60],
  [/^(?:h|hours?|시간)$/, 'time', 3600],
  [/^(?:d|days?|일)$/, 'time', 86_400],
  [/^(?:weeks?|주)$/, 'time', 604_800],
  [/^(?:months?|개월)$/, 'time', 2_592_000],
  [/^(?:years?|년)$/, 'time', 31_536_000],
  [/^%$/, 'percent', 1],
];
const NEGATION =
  /\b(?:never|not|no|don't|avoid|stop|forbidden|banned|disabled?)\b|금지|폐기|지 ?(?:말|마|않)|안 ?(?:된|됨|쓴)|禁止|ない/i;
const NAME = String.raw`\`?([A-Za-z][\w.+-]{1,40})\`?`;
/** Each captures the name of a tool or an option that the decision rejects. */
const REJECTIONS = [
  String.raw`\b(?:never|don't|do not|no longer|stop|must not) (?:use|using) ${NAME}(?=\s*(?:$|[.,;:]|again|any ?more))`,
  String.raw`\b(?:never|instead of|rather than|, not) ${NAME}(?=\s*(?:$|[.,;:]|again|for\b))`,
  String.raw`\b(?:replaces?|(?:switch|move|migrate)\w* from) ${NAME} (?:with|by|to)\b`,
  String.raw`${NAME} ?(?:->|→|=>) ?\S+ ?(?:으?로 ?(?:변경|교체|전환|이전|바꿈)|$)`,
  `${NAME} ?[은는을를]? ?(?:대신|말고|(?:이제 |절대 |다시는? ?)*(?:(?:쓰지|사용하지|켜지) ?(?:말|마|않)|사용 ?금지|금지|폐기))`,
].map((source) => new RegExp(source, 'gim'));

/** What a decision says, as concepts. Plain JSON, so that it can be cached. */
export interface Gist {
  readonly title: readonly string[];
  readonly when: readonly (readonly string[])[];
  readonly keywords: readonly string[];
  readonly opening: readonly string[];
  /** Such as `bytes 65536`: those of the title, or else of the opening. */
  readonly amounts: readonly string[];
  /** The names that it rejects. */
  readonly rejects: readonly string[];
  readonly isNegative: boolean;
}

export type ConflictReason =
  'duplicate' | 'opposite' | 'same title' | 'same situation' | 'different values' | 'rejected choice';

export interface Neighbour {
  readonly decision: Decision;
  readonly similarity: number;
  /** Absent when it is only near. */
  readonly reason: ConflictReason | undefined;
}

type ConceptWeights = ReadonlyMap<string, number>;

export function gistOf({ title, when, keywords }: Decision, body: string, readConcepts: ReadConcepts): Gist {
  const opening = body.replace(/^#.*/gm, '').trim().slice(0, OPENING_CHARACTERS);
  const heading = title.slice(0, OPENING_CHARACTERS);
  const read = (text: string): string[] =>
    [...readConcepts(withoutAmounts(text).replace(FILLER, ' '))].filter((each) => !/^[\d.]+$/.test(each));
  const titleAmounts = amountsIn(heading);
  const rejects = REJECTIONS.flatMap((pattern) => [...`${heading}\n${opening}`.matchAll(pattern)]);
  return {
    title: read(heading),
    when: when.slice(0, MAX_PHRASES).map(read),
    keywords: read(keywords.join(', ')),
    opening: read(opening),
    amounts: titleAmounts.length > 0 ? titleAmounts : amountsIn(opening).filter((each) => !each.startsWith('number')),
    rejects: [...new Set(rejects.map(([, name = '']) => fold(name).replace(/\.$/, '')))],
    isNegative: NEGATION.test(heading),
  };
}

function unitOf(text = ''): (typeof UNITS)[number] | undefined {
  return UNITS.find(([pattern]) => pattern.test(text.toLowerCase()));
}

function amountsIn(text: string): string[] {
  return [...text.matchAll(AMOUNT)].map(([, number, word]) => {
    const unit = unitOf(word);
    return unit ? `${unit[1]} ${Number(number) * unit[2]}` : `number ${number}`;
  });
}

function withoutAmounts(text: string): string {
  return text.replace(AMOUNT, (_, _number, word = '') => (unitOf(word) ? ' ' : ` ${word}`));
}

/** Compares decisions by their gists. Rare concepts count for more, by their inverse document frequency. */
export class ConflictIndex {
  readonly #gists = new Map<Decision, Gist>();
  readonly #holders = new MultiMap<Decision>();
  readonly #rejecters = new MultiMap<Decision>();
  /** Emptied at every change, because a weight depends on the other decisions. */
  readonly #vectors = new Map<Decision, ConceptWeights>();
  readonly #byTitleWord = new MultiMap<Decision>();

  add(decision: Decision, gist: Gist): void {
    this.#gists.set(decision, gist);
    for (const [list, keys] of this.#placesOf(decision, gist)) for (const key of keys) list.add(key, decision);
    if (this.#vectors.size > 0) this.#vectors.clear();
  }

  remove(decision: Decision): void {
    const gist = this.#gists.get(decision);
    if (!gist) return;
    this.#gists.delete(decision);
    for (const [list, keys] of this.#placesOf(decision, gist))
      for (const key of keys) list.remove(key, (each) => each === decision);
    this.#vectors.clear();
  }

  /** The accepted decisions that are near this one or may conflict with it: suspects first, then the nearest. */
  neighboursOf(decision: Decision, accept: (other: Decision) => boolean): Neighbour[] {
    const gist = this.#gists.get(decision);
    if (!gist) return [];
    const sharing = [...gist.title, ...gist.when.flat(), ...gist.keywords]
      .map((concept) => this.#holders.get(concept))
      .filter((holders) => holders.length <= MAX_HOLDERS);
    const opposed = [
      ...gist.rejects.map((name) => this.#choosersOf(name)),
      ...titleWordsOf(decision).map((name) => this.#rejecters.get(name).slice(0, MAX_HOLDERS)),
    ];
    return [...new Set([...sharing, ...opposed].flat())]
      .filter((other) => other !== decision && accept(other))
      .map((other) => {
        const similarity = cosine(this.#vectorOf(decision), this.#vectorOf(other));
        return { decision: other, similarity, reason: this.#findReason(decision, other, similarity) };
      })
      .filter(({ similarity, reason }) => reason !== undefined || similarity >= SIMILARITY.near)
      .sort((a, b) => Number(Boolean(b.reason)) - Number(Boolean(a.reason)) || b.similarity - a.similarity);
  }

  /** The lists that hold a decision, and under which keys. */
  #placesOf(decision: Decision, gist: Gist): [MultiMap<Decision>, Iterable<string>][] {
    return [
      [this.#holders, new Set(fieldsOf(decision, gist).flatMap(([concepts]) => concepts))],
      [this.#rejecters, gist.rejects],
      [this.#byTitleWord, titleWordsOf(decision)],
    ];
  }

  #findReason(first: Decision, second: Decision, similarity: number): ConflictReason | undefined {
    const [a, b] = [this.#gists.get(first), this.#gists.get(second)] as [Gist, Gist];
    const chooses = (decision: Decision, name: string): boolean => this.#choosersOf(name).includes(decision);
    if (a.rejects.some((name) => chooses(second, name)) || b.rejects.some((name) => chooses(first, name)))
      return 'rejected choice';
    const differ = haveDifferentAmounts(a, b);
    if (differ && (this.#covers(a.title, b.title) || this.#covers(b.title, a.title))) return 'different values';
    const titles = this.#similarity(a.title, b.title);
    if (titles >= SIMILARITY.same && this.#saySame(a, b)) return 'duplicate';
    // The same heading over other files, as in two packages' own style guides.
    if (first.paths.length > 0 && second.paths.length > 0 && !overlap(first.paths, second.paths)) return undefined;
    if (titles >= SIMILARITY.same) return 'same title';
    if (titles >= SIMILARITY.opposedTitle && (this.#forbids(a, b) || this.#forbids(b, a))) return 'opposite';
    const situations = a.when.flatMap((one) =>
      b.when.filter((other) => this.#similarity(one, other) >= SIMILARITY.same),
    );
    // One word, such as "deploying", is the situation of many rules that agree.
    if (similarity >= SIMILARITY.near && situations.some((each) => each.length > 1)) return 'same situation';
    const sharesTrigger =
      situations.length > 0 || overlap(first.paths, second.paths) || overlap(first.commands, second.commands);
    return sharesTrigger && titles >= SIMILARITY.similarTitle && !overlap(a.amounts, b.amounts)
      ? 'same situation'
      : undefined;
  }

  /** A ban that adds a condition, as "on Fridays", only narrows the other decision. */
  #forbids(ban: Gist, other: Gist): boolean {
    return ban.isNegative && !other.isNegative && this.#covers(other.title, ban.title);
  }

  #saySame(a: Gist, b: Gist): boolean {
    const isSameOpening =
      a.opening.length === 0 ||
      b.opening.length === 0 ||
      this.#similarity(a.opening, b.opening) >= SIMILARITY.sameOpening;
    return isSameOpening && a.isNegative === b.isNegative;
  }

  /** The decisions whose titles name this, and do not reject it. */
  #choosersOf(name: string): Decision[] {
    const choosers: Decision[] = [];
    for (const each of this.#byTitleWord.get(name)) {
      const gist = this.#gists.get(each);
      if (gist && !gist.isNegative && !gist.rejects.includes(name)) choosers.push(each);
      if (choosers.length > MAX_TITLES_WITH_NAME) return [];
    }
    return choosers;
  }

  /** Whether nearly all that `part` is about is in `whole`. */
  #covers(whole: readonly string[], part: readonly string[]): boolean {
    const weightOf = (concepts: readonly string[]): number => concepts.reduce((sum, each) => sum + this.#idf(each), 0);
    return part.length > 0 && weightOf(part.filter((each) => whole.includes(each))) >= weightOf(part) * SIMILARITY.same;
  }

  #similarity(a: readonly string[], b: readonly string[]): number {
    return overlap(a, b) ? cosine(this.#vector([[a, 1]]), this.#vector([[b, 1]])) : 0;
  }

  #vectorOf(decision: Decision): ConceptWeights {
    const vector = this.#vectors.get(decision) ?? this.#vector(fieldsOf(decision, this.#gists.get(decision) as Gist));
    this.#vectors.set(decision, vector);
    return vector;
  }

  /** Of length 1. */
  #vector(fields: readonly WeightedConcepts[]): ConceptWeights {
    const vector = new Map<string, number>();
    for (const [concepts, weight] of fields) {
      for (const each of new Set(concepts)) vector.set(each, (vector.get(each) ?? 0) + weight * this.#idf(each));
    }
    const length = Math.hypot(...vector.values());
    for (const [concept, value] of vector) vector.set(concept, value / length);
    return vector;
  }

  #idf(concept: string): number {
    return Math.log(1 + Math.max(MIN_STORE_SIZE, this.#gists.size) / this.#holders.get(concept).length);
  }
}

type WeightedConcepts = readonly [concepts: readonly string[], weight: number];

function fieldsOf({ topics }: Decision, gist: Gist): WeightedConcepts[] {
  return [
    [gist.title, WEIGHTS.title],
    [gist.when.flat(), WEIGHTS.when],
    [gist.keywords, WEIGHTS.keywords],
    [gist.opening, WEIGHTS.opening],
    [topics.map((name) => `#${name}`), WEIGHTS.topics],
  ];
}

function titleWordsOf({ title }: Decision): string[] {
  return [...new Set(title.toLowerCase().match(/[a-z][\w.+-]*\w/g))];
}

/** Both give an amount of one kind, and none of those amounts is the same. */
function haveDifferentAmounts(a: Gist, b: Gist): boolean {
  const kindsOf = ({ amounts }: Gist): string[] => amounts.map((each) => each.split(' ')[0] ?? '');
  return overlap(kindsOf(a), kindsOf(b)) && !overlap(a.amounts, b.amounts);
}

function overlap(a: readonly string[], b: readonly string[]): boolean {
  return a.some((each) => b.includes(each));
}

function cosine(a: ConceptWeights, b: ConceptWeights): number {
  let sum = 0;
  a.forEach((value, concept) => {
    sum += value * (b.get(concept) ?? 0);
  });
  return sum;
}
