import { basename, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { StoreError } from '../../model/errors.ts';
import type { WorkRecord } from '../../model/records.ts';
import type { Similarities } from '../../search/similarities.ts';
import { stateFolder } from '../../store/state-folder.ts';
import type { Workgraph } from '../../store/workgraph.ts';
import type { Embedder, EmbedRequest, TextRole } from '../embedder.ts';
import { modelsFolder } from '../settings.ts';
import { type RecordTexts, textsOf } from './passages.ts';
import { type Calibration, calibrate, type RecordVectors, rank, similaritiesTo, withoutCommonPart } from './scoring.ts';
import { UNRELATED_REQUESTS } from './unrelated.ts';
import { VectorCache, vectorKey } from './vector-cache.ts';
import { cosine, toVector, type Vector } from './vectors.ts';

/** A request is compared with the decisions alone, or with every record. */
export type Among = 'decisions' | 'all';

/** Work in the background gives way to calls this often. */
const SLICE_MS = 10;
/** A request says what it is about at its start, and time grows with its length. */
const MAX_QUERY_CHARACTERS = 600;
/** Calibration is repeated once this share of the records has changed. */
const RECALIBRATE_SHARE = { whileIndexing: 0.3, atEnd: 0.02 };
/** Below this cosine between two vectors of one text, another model has taken the name. */
const SAME_MODEL_COSINE = 0.98;
const FINGERPRINT = 'Which model is this?';

/**
 * The vectors of a store's records, by one model. It follows the store: a changed record loses its vectors at once,
 * and gets new ones from the cache or from `embedMissing`.
 */
export class VectorIndex {
  readonly #workgraph: Workgraph;
  readonly #embedder: Embedder;
  readonly #cache: VectorCache;
  readonly #dimensions: number;
  readonly #vectors = { decisions: new Map<string, RecordVectors>(), all: new Map<string, RecordVectors>() };
  /** Keys of records that have not been looked up in the cache. */
  readonly #changed = new Set<string>();
  /** Keys of records that the cache could not complete, decisions first. */
  readonly #missing = [new Set<string>(), new Set<string>()] as const;
  readonly #stopFollowing: () => void;
  #unrelated: Vector[] = [];
  #calibration: Calibration | undefined;
  #changesSinceCalibration = 0;
  #sliceStart = 0;

  private constructor(workgraph: Workgraph, embedder: Embedder, dimensions: number) {
    const { place, graph } = workgraph;
    const store = basename(stateFolder(place, place.hasStore ? 'project' : 'global'));
    const path = join(modelsFolder(place.home), 'vectors', `${store}-${embedder.id}-${dimensions}.bin`);
    this.#workgraph = workgraph;
    this.#embedder = embedder;
    this.#dimensions = dimensions;
    this.#cache = new VectorCache(path, dimensions);
    for (const { key } of graph.records()) this.#changed.add(key);
    this.#stopFollowing = workgraph.onChange(({ key, before, after }) => {
      if (!before && !after) return;
      for (const each of [this.#vectors.decisions, this.#vectors.all, ...this.#missing]) each.delete(key);
      this.#changesSinceCalibration++;
      this.#changed.add(key);
    });
  }

  /** Waits for the model to load. The workgraph must have been refreshed. */
  static async open(workgraph: Workgraph, embedder: Embedder): Promise<VectorIndex> {
    const [numbers = []] = await embedder.embed({ texts: [FINGERPRINT], role: 'query', isUrgent: true });
    const index = new VectorIndex(workgraph, embedder, numbers.length);
    try {
      await index.#load(toVector(numbers));
      return index;
    } catch (error) {
      index.close();
      throw error;
    }
  }

  get counts(): { embedded: number; missing: number } {
    const missing = this.#changed.size + this.#missing[0].size + this.#missing[1].size;
    return { embedded: this.#vectors.all.size, missing };
  }

  /** Why vectors could not be saved, if so. */
  get saveFailure(): unknown {
    return this.#cache.failure;
  }

  async compare(text: string, among: Among): Promise<Similarities> {
    const texts = [text.trim().slice(0, MAX_QUERY_CHARACTERS).normalize()];
    const [query] = await this.#embed({ texts, role: 'query', isUrgent: true });
    await this.#lookUpChanged();
    this.#calibration ??= await this.#calibrate();
    if (!this.#calibration || !query) return NO_SIMILARITIES;
    return similaritiesTo(withoutCommonPart(query, this.#unrelated), this.#vectors[among], this.#calibration);
  }

  /** Returns when every record has its vectors. One call at a time. */
  async embedMissing(onProgress?: () => void): Promise<void> {
    for (;;) {
      await this.#lookUpChanged();
      const batch = this.#nextBatch();
      if (batch.size === 0 && this.counts.missing === 0) break;
      const texts = [...batch.values()].flatMap(({ passages, phrases }) => [...passages, ...phrases]);
      await this.#fillCache(texts, 'document');
      for (const [record, each] of batch) this.#attach(record, each);
      onProgress?.();
      if (this.#changesSinceCalibration > this.#vectors.all.size * RECALIBRATE_SHARE.whileIndexing) {
        this.#calibration = await this.#calibrate();
      }
      await this.#giveWay();
    }
    if (this.#changesSinceCalibration > this.#vectors.all.size * RECALIBRATE_SHARE.atEnd) {
      this.#calibration = await this.#calibrate();
      this.#pruneCache();
    }
  }

  close(): void {
    this.#stopFollowing();
    for (const each of [this.#changed, ...this.#missing]) each.clear();
  }

  async #load(fingerprint: Vector): Promise<void> {
    const cache = this.#cache;
    const key = vectorKey(FINGERPRINT, 'query');
    cache.catchUp();
    const known = cache.get(key);
    if (known && cosine(known, fingerprint) < SAME_MODEL_COSINE) cache.retain(() => false);
    if (!cache.get(key)) cache.add([[key, fingerprint]]);
    await this.#fillCache(UNRELATED_REQUESTS, 'query', true);
    this.#unrelated = UNRELATED_REQUESTS.flatMap((text) => cache.get(vectorKey(text, 'query')) ?? []);
    await this.#lookUpChanged();
    this.#calibration = await this.#calibrate();
    this.#pruneCache();
  }

  async #lookUpChanged(): Promise<void> {
    for (const key of this.#changed) {
      this.#changed.delete(key);
      const record = this.#workgraph.graph.atKey(key);
      if (record) this.#attach(record, this.#textsOf(record));
      await this.#giveWay();
    }
  }

  #nextBatch(): Map<WorkRecord, RecordTexts> {
    const batch = new Map<WorkRecord, RecordTexts>();
    for (const keys of this.#missing) {
      for (const key of keys) {
        if (batch.size >= this.#embedder.batchSize) return batch;
        const record = this.#workgraph.graph.atKey(key);
        if (record) batch.set(record, this.#textsOf(record));
        else keys.delete(key);
      }
    }
    return batch;
  }

  #textsOf(record: WorkRecord): RecordTexts {
    try {
      return textsOf(record, this.#workgraph.body(record));
    } catch {
      // The file has changed since the last refresh, and the next one reports that.
      return textsOf(record, '');
    }
  }

  /** Gives the record its vectors if the cache has them all, and otherwise marks it as missing. */
  #attach(record: WorkRecord, texts: RecordTexts): void {
    const { key, kind, hash } = record;
    if (this.#workgraph.graph.atKey(key)?.hash !== hash) return;
    const cached = (each: readonly string[]): Vector[] =>
      each.flatMap((text) => this.#cache.get(vectorKey(text, 'document')) ?? []);
    const vectors = { passages: cached(texts.passages), phrases: cached(texts.phrases) };
    const missing = this.#missing[kind === 'decision' ? 0 : 1];
    missing.add(key);
    if (vectors.passages.length < texts.passages.length || vectors.phrases.length < texts.phrases.length) return;
    missing.delete(key);
    this.#vectors.all.set(key, vectors);
    if (kind === 'decision') this.#vectors.decisions.set(key, vectors);
    this.#changesSinceCalibration++;
  }

  /** Other servers of this store may be embedding the same texts, so the cache is read again at each step. */
  async #fillCache(texts: readonly string[], role: TextRole, isUrgent = false): Promise<void> {
    const cache = this.#cache;
    const isMissing = (text: string): boolean => !cache.get(vectorKey(text, role));
    cache.catchUp();
    for (let rest = [...new Set(texts)].filter(isMissing); rest.length > 0; rest = rest.filter(isMissing)) {
      const batch = rest.slice(0, this.#embedder.batchSize);
      const vectors = await this.#embed({ texts: batch, role, isUrgent });
      cache.catchUp();
      cache.add(batch.flatMap((text, at) => (isMissing(text) ? [[vectorKey(text, role), vectors[at] as Vector]] : [])));
    }
  }

  async #embed(request: EmbedRequest): Promise<Vector[]> {
    const vectors = await this.#embedder.embed(request);
    if (vectors.every(({ length }) => length === this.#dimensions)) return vectors.map(toVector);
    throw new StoreError('io', "The model's vectors have changed in length.", 'Run `ctxstore model index`.');
  }

  /** Against the decisions, where there are any: thresholds decide only about those. */
  async #calibrate(): Promise<Calibration | undefined> {
    const { decisions, all } = this.#vectors;
    if (all.size === 0) return undefined;
    this.#changesSinceCalibration = 0;
    const scores: number[] = [];
    for (const each of this.#unrelated) {
      const query = withoutCommonPart(each, this.#unrelated);
      scores.push(rank(query, decisions.size > 0 ? decisions : all)[0]?.[1] ?? 0);
      await this.#giveWay();
    }
    return calibrate(scores);
  }

  /** Some old vectors are worth keeping, since a change of branch brings their texts back. */
  #pruneCache(): void {
    if (this.counts.missing > 0) return;
    const used = new Set([...this.#unrelated, this.#cache.get(vectorKey(FINGERPRINT, 'query'))]);
    for (const { passages, phrases } of this.#vectors.all.values()) {
      for (const vector of [...passages, ...phrases]) used.add(vector);
    }
    if (this.#cache.size > used.size * 2) this.#cache.retain((vector) => used.has(vector));
  }

  async #giveWay(): Promise<void> {
    if (performance.now() - this.#sliceStart < SLICE_MS) return;
    await setImmediate();
    this.#sliceStart = performance.now();
  }
}

const NO_SIMILARITIES: Similarities = { nearest: [], of: () => undefined };
