// People start a record by copying another. The copy bears its original's uid, and would take its pins and history.

import { hashBytes } from '../../fs/hash.ts';
import { decode, encode } from '../../markdown/encoding.ts';
import { setKeys } from '../../markdown/set-keys.ts';
import type { WorkRecord } from '../../model/records.ts';
import { isHeld } from '../hosts/claims.ts';
import type { LockedStore } from '../write/locked-store.ts';
import { holderOf } from './diagnosis.ts';
import type { SyncNotice, SyncState } from './state.ts';

/** The record that was issued this one's uid, if it is still there and this one is not the same record on the move. */
export function findOriginal(state: SyncState, record: WorkRecord): WorkRecord | undefined {
  if (record.uid === undefined || state.claims.find(record)) return undefined;
  const claim = state.claims.of(record.uid).findLast(isHeld);
  const original = claim && holderOf(state, claim);
  // A moved record's file can come before the claim on its new id.
  const mayBeMoving = (other: WorkRecord): boolean =>
    record.formerly.includes(other.id) || (record.formerly.length > 0 && record.title === other.title);
  return original && !mayBeMoving(original) ? original : undefined;
}

/** Makes a copy a record like any other made by hand. Every host writes the same bytes, so they cannot conflict. */
export function separateCopy(store: LockedStore, state: SyncState, record: WorkRecord): SyncNotice | undefined {
  const original = findOriginal(state, record);
  const old = original && store.find(record.key);
  if (!original || !old || hashBytes(old.bytes) !== record.hash) return undefined;
  const { text, encoding } = decode(old.bytes);
  const bytes = encode(setKeys(text, { uid: undefined, formerly: undefined }), encoding);
  if (!store.replace({ id: record.id }, old, { key: old.key, bytes })) return undefined;
  return { text: `${record.id} began as a copy of ${original.id}, so that record's uid was taken out of it.` };
}
