import type { Decision } from '../model/records.ts';
import { memoize } from './analysis/memoize.ts';
import { type Dictionary, phraseKey } from './analysis/phrases.ts';
import type { ByteSource } from './postings/segment.ts';
import { TextIndex } from './text-index.ts';

const keyOfKeyword = memoize(phraseKey);

/** Which decisions have which keywords, under their phrase keys. */
export class KeywordIndex implements Dictionary {
  readonly #index: TextIndex<'keywords'>;

  constructor(saved?: ByteSource) {
    this.#index = new TextIndex(['keywords'], (text) => text.split('\0').map(keyOfKeyword), saved);
  }

  set(decision: Decision): void {
    if (decision.keywords.length > 0) this.#index.set(decision.key, { keywords: decision.keywords.join('\0') });
    else this.#index.delete(decision.key);
  }

  delete(key: string): void {
    this.#index.delete(key);
  }

  snapshot(): Uint8Array {
    return this.#index.snapshot();
  }

  has(key: string): boolean {
    return this.#index.frequency(key) > 0;
  }

  hasPrefix(prefix: string): boolean {
    return this.#index.hasPrefix(prefix);
  }

  /** How many decisions have this keyword. */
  frequency(key: string): number {
    return this.#index.frequency(key);
  }

  /** The keys of the decisions that have this keyword. */
  decisionsWith(key: string): string[] {
    return this.#index.keysWith(key);
  }
}
