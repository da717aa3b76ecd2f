import { documentOf } from './posting.ts';
import { SortedStrings, startsOf } from './sorted-strings.ts';
import { signatureOf } from './spelling.ts';

/** Bytes that may lie on disk. A read can throw, if they turn out to be damaged. */
export interface ByteSource {
  readonly length: number;
  read(offset: number, length: number): Uint8Array;
}

/** What a segment is made from. A document's number is its place in `keys`, and a term's its place in `terms`. */
export interface SegmentContent {
  /** Sorted. */
  readonly keys: readonly string[];
  /** For each document, how many different terms each field holds. */
  readonly fieldLengths: Uint32Array;
  /** Their sums over all documents. */
  readonly fieldTotals: readonly number[];
  /** Sorted. */
  readonly terms: readonly string[];
  /** Term after term. */
  readonly postings: Uint32Array;
  readonly postingStarts: Uint32Array;
}

const PARTS = [
  'fieldTotals',
  'keyText',
  'keyStarts',
  'keySlots',
  'fieldLengths',
  'termText',
  'termStarts',
  'termSlots',
  'signatures',
  'frequencies',
  'postingStarts',
  'postings',
  'documentTermStarts',
  'documentTerms',
] as const;
type Part = (typeof PARTS)[number];

const WORD_BYTES = 4;
const HEADER_BYTES = PARTS.length * WORD_BYTES;

/** An inverted index that never changes. Each part is read when first needed, and postings only term by term. */
export class Segment {
  readonly source: ByteSource;
  readonly documentCount: number;
  readonly #lengths: Uint32Array;
  readonly #starts: Uint32Array;
  readonly #loaded: Partial<Record<Part, Uint32Array>> = {};
  #keys: SortedStrings | undefined;
  #terms: SortedStrings | undefined;

  constructor(source: ByteSource) {
    this.source = source;
    this.#lengths = asWords(source.read(0, HEADER_BYTES));
    this.#starts = startsOf(this.#lengths.map(padded));
    this.documentCount = this.#byteLength('keyStarts') / WORD_BYTES - 1;
  }

  static of(content: SegmentContent): Segment {
    const bytes = encode(content);
    return new Segment({ length: bytes.length, read: (offset, length) => bytes.subarray(offset, offset + length) });
  }

  get keys(): SortedStrings {
    this.#keys ??= new SortedStrings(this.#bytes('keyText'), this.whole('keyStarts'), this.whole('keySlots'));
    return this.#keys;
  }

  get terms(): SortedStrings {
    this.#terms ??= new SortedStrings(this.#bytes('termText'), this.whole('termStarts'), this.whole('termSlots'));
    return this.#terms;
  }

  whole(part: Part): Uint32Array {
    this.#loaded[part] ??= asWords(this.#bytes(part));
    return this.#loaded[part];
  }

  forEachPosting(term: number, visit: (packed: number) => void): void {
    const postings = this.#run('postings', this.whole('postingStarts'), term);
    for (let place = 0; place < postings.length; place++) visit(postings[place] ?? 0);
  }

  termsOf(document: number): Uint32Array {
    return this.#run('documentTerms', this.whole('documentTermStarts'), document);
  }

  #run(part: Part, starts: Uint32Array, index: number): Uint32Array {
    const start = starts[index] ?? 0;
    const end = starts[index + 1] ?? 0;
    return (
      this.#loaded[part]?.subarray(start, end) ??
      asWords(this.#bytes(part, start * WORD_BYTES, (end - start) * WORD_BYTES))
    );
  }

  #byteLength(part: Part): number {
    return this.#lengths[PARTS.indexOf(part)] ?? 0;
  }

  #bytes(part: Part, offset = 0, length = this.#byteLength(part)): Uint8Array {
    return this.source.read(HEADER_BYTES + (this.#starts[PARTS.indexOf(part)] ?? 0) + offset, length);
  }
}

function padded(byteLength: number): number {
  return Math.ceil(byteLength / WORD_BYTES) * WORD_BYTES;
}

function asWords(bytes: Uint8Array): Uint32Array {
  const aligned = bytes.byteOffset % WORD_BYTES === 0 ? bytes : new Uint8Array(bytes);
  return new Uint32Array(aligned.buffer, aligned.byteOffset, aligned.length / WORD_BYTES);
}

function encode(content: SegmentContent): Uint8Array {
  const [keyText, keyStarts, keySlots] = SortedStrings.pack(content.keys);
  const [termText, termStarts, termSlots] = SortedStrings.pack(content.terms);
  const parts: Record<Part, Uint8Array | Uint32Array> = {
    ...content,
    ...invert(content),
    fieldTotals: Uint32Array.from(content.fieldTotals),
    signatures: new Uint32Array(content.terms.map(signatureOf)),
    keyText,
    keyStarts,
    keySlots,
    termText,
    termStarts,
    termSlots,
  };
  const lengths = Uint32Array.from(PARTS, (name) => parts[name].byteLength);
  const pieces = [lengths, ...PARTS.map((name) => parts[name])];
  const starts = startsOf(pieces.map((piece) => padded(piece.byteLength)));
  const bytes = new Uint8Array(starts.at(-1) ?? 0);
  for (const [index, { buffer, byteOffset, byteLength }] of pieces.entries()) {
    bytes.set(new Uint8Array(buffer, byteOffset, byteLength), starts[index]);
  }
  return bytes;
}

/** Each document's terms. With them, removing a document corrects its terms' frequencies without their postings. */
function invert(content: SegmentContent): Record<'frequencies' | 'documentTermStarts' | 'documentTerms', Uint32Array> {
  const frequencies = new Uint32Array(content.terms.length);
  const termCounts = new Uint32Array(content.keys.length);
  forEachPair(content, (term, document) => {
    frequencies[term] = (frequencies[term] ?? 0) + 1;
    termCounts[document] = (termCounts[document] ?? 0) + 1;
  });
  const documentTermStarts = startsOf(termCounts);
  const documentTerms = new Uint32Array(documentTermStarts.at(-1) ?? 0);
  const next = documentTermStarts.slice();
  forEachPair(content, (term, document) => {
    const place = next[document] ?? 0;
    documentTerms[place] = term;
    next[document] = place + 1;
  });
  return { frequencies, documentTermStarts, documentTerms };
}

function forEachPair(content: SegmentContent, visit: (term: number, document: number) => void): void {
  const { postings, postingStarts } = content;
  const lastTerms = new Int32Array(content.keys.length).fill(-1);
  for (let term = 0; term < content.terms.length; term++) {
    for (let place = postingStarts[term] ?? 0, end = postingStarts[term + 1] ?? 0; place < end; place++) {
      const document = documentOf(postings[place] ?? 0);
      if (lastTerms[document] !== term) visit(term, document);
      lastTerms[document] = term;
    }
  }
}
