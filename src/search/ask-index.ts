import type { Decision } from '../model/records.ts';
import { Corpus } from './corpus.ts';
import type { ByteSource } from './postings/segment.ts';

/**
 * The `asks` of decisions, each as a document of its own. A request then has to resemble one of them: words picked
 * from eight different phrases would match almost anything.
 */
export class AskIndex {
  readonly corpus: Corpus;

  constructor(saved?: ByteSource) {
    this.corpus = new Corpus(saved);
  }

  set({ key, asks }: Decision): void {
    this.delete(key);
    for (const [at, ask] of asks.entries()) this.corpus.set(`${key}\0${at}`, { body: ask });
  }

  delete(key: string): void {
    for (let at = 0; this.corpus.has(`${key}\0${at}`); at++) this.corpus.delete(`${key}\0${at}`);
  }

  snapshot(): Uint8Array {
    return this.corpus.snapshot();
  }
}

/** The key of the decision that has the ask with this key. */
export function decisionOfAsk(askKey: string): string {
  return askKey.slice(0, askKey.lastIndexOf('\0'));
}
