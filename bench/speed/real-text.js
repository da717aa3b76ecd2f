// Records and requests cut from real writing. Its common words are in far more records than made-up ones are, so a
// search has more to rank.
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fastGlob from 'fast-glob';
import { Author } from './corpus.js';

const MIN_WORDS = 1000;
const NAME = /^[a-z]{5,}$/;

/** The words of every `.md` and `.txt` file, and of each `title` and `body` in `.jsonl` files, in order. */
export function readWords(folders) {
  const words = folders.flatMap((folder) => {
    if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) throw new Error(`${folder} is not a folder.`);
    const files = fastGlob.sync('**/*.{md,txt,jsonl}', { cwd: folder, ignore: ['**/licenses', '**/SOURCES.md'] });
    return files.sort().flatMap((file) => textIn(join(folder, file)).match(/\S*[\p{L}\d]\S*/gu) ?? []);
  });
  if (words.length < MIN_WORDS || !words.some((word) => NAME.test(word)))
    throw new Error(`Found ${words.length} words of text, and need ${MIN_WORDS}, some of them English.`);
  return words;
}

function textIn(path) {
  const text = readFileSync(path, 'utf8');
  if (!path.endsWith('.jsonl')) return text;
  const rows = text.split('\n').flatMap((line) => (line.trim() ? [JSON.parse(line)] : []));
  return rows.map(({ title = '', body = '' }) => `${title} ${body}`).join('\n');
}

/** Writes by quoting passages. A record's title, triggers and body all come from one place in the text. */
export class Quoter extends Author {
  #words;
  #names;
  #at = 0;

  constructor(seed, words) {
    super(seed);
    this.#words = words;
    this.#names = [...new Set(words.filter((word) => NAME.test(word)))];
  }

  /** Each new text begins with this call, which here moves to another place. */
  language() {
    this.#at = this.below(this.#words.length);
    return 'any';
  }

  /** For topics, keywords, paths and commands, which people name with particular words, not with common ones. */
  word() {
    return this.pick(this.#names);
  }

  phrase(count) {
    return Array.from({ length: count }, () => this.#words[this.#at++ % this.#words.length]).join(' ');
  }

  prose(count) {
    return this.phrase(count);
  }

  /** Five words in a row from anywhere in the body. */
  requestFor({ body }) {
    const words = body.replace('## Goal\n', '').split(' ');
    const start = this.below(words.length - 4);
    return words.slice(start, start + 5).join(' ');
  }
}
