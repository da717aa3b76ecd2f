import { reach } from '../../graph/walk.ts';
import { fold, type Scope } from '../../model/ids.ts';
import { hostFiles, type RecordIdentity, readEntries } from '../hosts/entries.ts';
import type { Place } from '../place.ts';
import { NO_FILE } from '../write/announce.ts';

/** A step from one version of a record to the next, as a host's `.now.md` lists it. */
export interface ListedWrite extends RecordIdentity {
  readonly host: string;
  /** `lost`: the sync put `after` in the place of this host's `before`. `saw`: a change that no host wrote. */
  readonly kind: 'wrote' | 'removed' | 'lost' | 'saw';
  readonly before: string;
  readonly after: string;
  readonly marks: readonly string[];
}

/** Every host's recent writes in one store, by record. */
export function readVersionGraphs(place: Place, scope: Scope): VersionGraph[] {
  const byRecord = new Map<string, ListedWrite[]>();
  for (const { key, host } of hostFiles(place, scope, 'now')) {
    for (const { id, uid, words } of readEntries(place, key)) {
      const [kind, before, after = NO_FILE, ...marks] = words;
      if ((kind !== 'wrote' && kind !== 'removed' && kind !== 'lost' && kind !== 'saw') || before === undefined)
        continue;
      const name = uid ?? fold(id);
      const writes = byRecord.get(name) ?? [];
      writes.push({ id, uid, host, kind, before, after, marks });
      byRecord.set(name, writes);
    }
  }
  return [...byRecord.values()].map((writes) => new VersionGraph(writes));
}

/** Which versions of one record were made from which. It has gaps, because a hand edit is no write. */
export class VersionGraph {
  /** Each host's latest entry on the record. */
  readonly tips: readonly ListedWrite[];
  readonly handEdits: readonly ListedWrite[];
  readonly #writes: readonly ListedWrite[];

  constructor(listed: readonly ListedWrite[]) {
    const writes = listed.filter(({ kind }) => kind !== 'saw');
    this.handEdits = listed.filter(({ kind }) => kind === 'saw');
    this.#writes = writes;
    this.tips = [...new Map(writes.map((write) => [write.host, write])).values()];
  }

  leadsTo(from: string, to: string, { throughLosses = true } = {}): boolean {
    // A file can return to an earlier content. What a host did before its last write cannot have come after it.
    const finished = this.tips.filter(({ kind, after }) => kind === 'wrote' && after === from).map(({ host }) => host);
    const later = this.#writes.filter(
      ({ host, kind }) => !finished.includes(host) && (throughLosses || kind !== 'lost'),
    );
    return reach(from, (hash) => later.flatMap(({ before, after }) => (before === hash ? after : []))).has(to);
  }

  /** False for a version made by hand, or by a host whose list has not come yet. */
  lists(version: string): boolean {
    return this.#writes.some(({ kind, after }) => kind === 'wrote' && after === version);
  }

  mentions(version: string): boolean {
    return this.lists(version) || this.handEdits.some(({ after }) => after === version);
  }

  ancestorsOf(version: string, { throughLosses = true } = {}): Set<string> {
    const writes = this.#writes.filter(({ kind }) => throughLosses || kind !== 'lost');
    return reach(version, (hash) => writes.flatMap(({ before, after }) => (after === hash ? before : [])));
  }

  haveCommonAncestor(a: string, b: string): boolean {
    const ancestors = this.ancestorsOf(a);
    return [...this.ancestorsOf(b)].some((hash) => ancestors.has(hash));
  }
}
