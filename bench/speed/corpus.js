// Seeded records of varied text. Words are drawn by Zipf's law, as in real writing: a few are in most records, and most
// are in few. The common end is real English and Korean operations vocabulary, and the long tail is made-up names.
import { buildSync } from 'esbuild';

const FILLERS = {
  en: 'the to a and of in is for on it that with before after when not be from never must only every'.split(' '),
  ko: '한다 후 전에 반드시 경우 때 및 그리고 않는다 있다 위해 대한 모든 먼저'.split(' '),
};
const PARTICLES = ['', '', '을', '를', '이', '가', '은', '는', '에', '에서', '으로'];
const SYLLABLES = {
  en: [...'bcdfghklmnprstvz'].flatMap((consonant) => [...'aeiou'].map((vowel) => consonant + vowel)),
  ko: [
    ...'가강거경고공관교구국기나내노다단대도동라로리마명모무문미바방배보부분비사상서선성소수시신안어업연영오요용우원유의인일자장재전정제조주중지진차체치카타통트파포표프하한해행현화회',
  ],
};
const MADE_UP_WORDS = 30_000;
const FILLER_SHARE = 0.35;
const KOREAN_SHARE = 0.35;

/** Numbers from 0 up to 1, the same on every run. */
function seeded(seed) {
  let state = seed;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    const again = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((again ^ (again >>> 15)) >>> 0) / 2 ** 32;
  };
}

async function loadGlossary() {
  const entry = new URL('../../src/search/glossary/terms.ts', import.meta.url).pathname;
  const { outputFiles } = buildSync({ entryPoints: [entry], bundle: true, format: 'esm', write: false });
  const { GLOSSARY } = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
  return GLOSSARY.split(/[|\n]/).map((term) => term.trim());
}

const glossary = await loadGlossary();

export class Author {
  #random = seeded(1);
  #words;

  constructor(seed) {
    this.#words = { en: this.#vocabulary('en', /^[a-z]{3,}$/), ko: this.#vocabulary('ko', /^[가-힣]{2,}$/) };
    this.#random = seeded(seed);
  }

  below(limit) {
    return Math.floor(this.#random() * limit);
  }

  pick(values) {
    return values[this.below(values.length)];
  }

  chance(share) {
    return this.#random() < share;
  }

  language() {
    return this.chance(KOREAN_SHARE) ? 'ko' : 'en';
  }

  /** Zipf-Mandelbrot: the chance of a word is inverse to its rank plus 20. */
  word(language = 'en') {
    const words = this.#words[language];
    return words[Math.floor(20 * (1 + words.length / 20) ** this.#random()) - 20];
  }

  phrase(count, language) {
    return Array.from({ length: count }, () => this.word(language)).join(' ');
  }

  prose(count, language) {
    const next = () => {
      if (this.chance(FILLER_SHARE)) return this.pick(FILLERS[language]);
      if (this.chance(0.03)) return `\`/etc/${this.word()}/${this.word()}_${this.word()}.conf\``;
      if (language === 'en' || this.chance(0.2)) return this.word();
      return this.word('ko') + this.pick(PARTICLES);
    };
    return Array.from({ length: count }, (_, at) => next() + (at % 12 === 11 ? '.' : '')).join(' ');
  }

  /** Three words in a row from the title, so that every product can find it. */
  requestFor({ title }) {
    return title.split(' ').slice(0, 3).join(' ');
  }

  #vocabulary(language, shape) {
    const real = [...new Set(glossary.filter((term) => shape.test(term)))]
      .map((term) => ({ term, order: this.#random() }))
      .sort((a, b) => a.order - b.order)
      .map(({ term }) => term);
    const madeUp = () => Array.from({ length: 2 + this.below(3) }, () => this.pick(SYLLABLES[language])).join('');
    return [...real, ...Array.from({ length: MADE_UP_WORDS }, madeUp)];
  }
}

/** One topic in a hundred, and the rest decisions and tasks in equal shares. A third of the tasks are turns. */
export function generateRecords(count, author = new Author(count)) {
  const names = new Set();
  for (let draws = 0; names.size < count / 100 && draws < count; draws++) names.add(author.word());
  const topics = [...names];
  const records = topics.map((id) => ({ ...textOf(author), kind: 'topic', id, keys: { aliases: [author.word()] } }));
  for (let number = 1; records.length < count; number++) {
    records.push(decision(author, number, topics), task(author, number, topics));
  }
  return records.slice(0, count);
}

export function textOf(author) {
  const language = author.language();
  return {
    language,
    title: author.phrase(4 + author.below(4), language),
    body: author.prose(25 + author.below(70), language),
  };
}

function decision(author, number, topics) {
  const text = textOf(author);
  const keys = { topics: [author.pick(topics)], when: [author.phrase(4, text.language)] };
  if (author.chance(0.4)) keys.keywords = [author.word(), author.word(text.language)];
  if (author.chance(0.25)) keys.paths = [`${author.word()}/**/*.${author.pick(['conf', 'php', 'ts', 'yml'])}`];
  if (author.chance(0.15)) keys.commands = [`${author.word()} ${author.word()}`];
  if (number > 1 && author.chance(0.05)) keys.supersedes = [`D${1 + author.below(number - 1)}`];
  return { ...text, kind: 'decision', id: `D${number}`, keys };
}

function task(author, number, topics) {
  const text = textOf(author);
  const id = number % 3 === 0 ? `T${number - 1}.1` : `T${number}`;
  const keys = { status: author.chance(0.9) ? 'done' : 'todo', topics: [author.pick(topics)] };
  return { ...text, body: `## Goal\n${text.body}`, kind: 'task', id, keys };
}

/** Requests drawn at random. A path is one that some decision's pattern matches. */
export function requestsFor(records, author = new Author(records.length + 1)) {
  const patterns = records.flatMap((record) => record.keys.paths ?? []);
  return {
    short: () => author.requestFor(author.pick(records)),
    long: () => author.prose(150, author.language()),
    draft: () => textOf(author),
    path: () => author.pick(patterns).replace('**/*', author.word()),
  };
}
