import { closeSync, openSync, type Stats } from 'node:fs';
import { readRange } from '../../fs/append.ts';
import { findStats } from '../../fs/disk.ts';
import { MultiMap } from '../../graph/multi-map.ts';
import { decodeLossy } from '../../markdown/encoding.ts';
import { compareText } from '../../model/ids.ts';
import { type Place, pathOf } from '../place.ts';
import type { RecordIdentity } from './entries.ts';
import { hostFiles, type ListEntry, parseEntries } from './entries.ts';

const OVERLAP_BYTES = 128;

/**
 * The newest entry, in any host's list, on one id and one uid. With no words, the record holds that id and `host`
 * owns it. `moved ID` and `removed` give the id up, though it is never issued again.
 */
export type Claim = ListEntry;

/** How far a list has been read. */
interface ReadPosition {
  readonly stamp: string;
  readonly end: number;
  /** The last bytes before `end`. They hold random uids, so finding them there again shows that the list only grew. */
  readonly overlap: Buffer;
}

export function isHeld(claim: Claim): boolean {
  return claim.words.length === 0;
}

export function isMoved(claim: Claim | undefined): boolean {
  return claim?.words[0] === 'moved';
}

export function isRemoved(claim: Claim): boolean {
  return claim.words[0] === 'removed';
}

/** The earlier claim keeps the id, and on a tie the lower uid. Every host comes to the same order. */
export function compareClaims(a: Claim, b: Claim): number {
  return compareText(a.time, b.time) || compareText(a.uid ?? '', b.uid ?? '');
}

export class Claims {
  readonly #place: Place;
  readonly #positions = new Map<string, ReadPosition>();
  readonly #listeners: ((claim: Claim) => void)[] = [];
  #entries: Claim[] = [];
  #byId = new MultiMap<Claim>();
  /** Made when first asked for: most commands never need it. */
  #byUid: MultiMap<Claim> | undefined;

  constructor(place: Place) {
    this.#place = place;
  }

  /** One for each uid that ever had this id. */
  on(id: string): Claim[] {
    return newestOfEach(this.#byId.get(id));
  }

  /** One for each id that this uid ever had. */
  of(uid: string | undefined): Claim[] {
    if (uid === undefined) return [];
    if (!this.#byUid) {
      this.#byUid = new MultiMap();
      for (const claim of this.#entries) if (claim.uid !== undefined) this.#byUid.add(claim.uid, claim);
    }
    return newestOfEach(this.#byUid.get(uid));
  }

  /** The ids ever claimed that start with this text. It looks at every claim. */
  ids(prefix = ''): Set<string> {
    return new Set(this.#entries.flatMap(({ id }) => (id.startsWith(prefix) ? id : [])));
  }

  /** Whether this is the only entry that was ever made on its id. */
  isAlone(claim: Claim): boolean {
    return this.#byId.get(claim.id).length === 1;
  }

  find({ id, uid }: RecordIdentity): Claim | undefined {
    return this.on(id).find((claim) => claim.uid === uid);
  }

  /** Calls `listener` for each entry read so far, and for each that is read from now on. */
  follow(listener: (claim: Claim) => void): void {
    for (const entry of this.#entries) listener(entry);
    this.#listeners.push(listener);
  }

  /** Reads only what was added, unless a list was rewritten or removed, as a change of git branch does. */
  refresh(): void {
    const files = (['project', 'global'] as const).flatMap((scope) => hostFiles(this.#place, scope, 'claims'));
    const areAllThere = [...this.#positions.keys()].every((key) => files.some((file) => file.key === key));
    if (areAllThere && files.every(({ key }) => this.#readOn(key))) return;
    this.#positions.clear();
    [this.#entries, this.#byId, this.#byUid] = [[], new MultiMap(), undefined];
    for (const { key } of files) this.#readOn(key);
  }

  /** False if the list is no longer the one that was read before. */
  #readOn(key: string): boolean {
    const path = pathOf(this.#place, key);
    const [stats, mark] = [findStats(path), this.#positions.get(key)];
    if (!stats?.isFile()) return mark === undefined;
    if (mark?.stamp === stampOf(stats)) return true;
    if (mark && (stats.size <= mark.end || !endsInPlainLine(mark.overlap))) return false;
    const skipped = mark?.overlap.length ?? 0;
    const start = (mark?.end ?? 0) - skipped;
    const bytes = readFrom(path, start, stats.size);
    if (mark && !mark.overlap.equals(bytes.subarray(0, skipped))) return false;
    const added = bytes.subarray(skipped);
    // A crash can leave zeros or a damaged byte before the next entry, which must still be read.
    const text = decodeLossy(added).replace(/[\0\uFFFD]/g, '');
    for (const entry of parseEntries(text, key)) this.#add(entry);
    const overlap = Buffer.from(bytes.subarray(-OVERLAP_BYTES));
    this.#positions.set(key, { stamp: stampOf(stats), end: start + bytes.length, overlap });
    return true;
  }

  #add(claim: Claim): void {
    this.#entries.push(claim);
    this.#byId.add(claim.id, claim);
    if (claim.uid !== undefined) this.#byUid?.add(claim.uid, claim);
    for (const listener of this.#listeners) listener(claim);
  }
}

export function stampOf({ ino, size, mtimeMs, ctimeMs }: Stats): string {
  return `${ino} ${size} ${mtimeMs} ${ctimeMs}`;
}

function newestOfEach(entries: readonly Claim[]): Claim[] {
  if (entries.length < 2) return [...entries];
  const inOrder = entries.toSorted((a, b) => compareClaims(a, b) || compareText(a.host, b.host));
  return [...new Map(inOrder.map((entry) => [`${entry.id} ${entry.uid}`, entry])).values()].sort(compareClaims);
}

function endsInPlainLine(bytes: Buffer): boolean {
  return bytes.at(-1) === 0x0a && !bytes.includes(0);
}

function readFrom(path: string, start: number, end: number): Buffer {
  const descriptor = openSync(path, 'r');
  try {
    return readRange(descriptor, start, end);
  } finally {
    closeSync(descriptor);
  }
}
