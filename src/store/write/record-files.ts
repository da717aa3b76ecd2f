import { quietly } from '../../fs/disk.ts';
import { hashBytes } from '../../fs/hash.ts';
import { decode, encode } from '../../markdown/encoding.ts';
import { parseRecord } from '../../markdown/parse-record.ts';
import { StoreError } from '../../model/errors.ts';
import { MAX_RECORD_BYTES } from '../../model/limits.ts';
import { describeProblem } from '../../model/problems.ts';
import type { WorkRecord } from '../../model/records.ts';
import type { RecordIdentity } from '../hosts/entries.ts';
import { announceWrite } from './announce.ts';
import type { Snapshot } from './history.ts';
import type { LockedStore } from './locked-store.ts';

const MAX_ATTEMPTS = 10;

/** Reads text as a record. It refuses what the store could not serve, with `next` as the advice. */
function parseOrRefuse(key: string, text: string, next: string): WorkRecord {
  const { record, problems } = parseRecord(key, text, '');
  if (record) return record;
  const errors = problems.filter(({ severity }) => severity === 'error');
  throw new StoreError('broken-file', errors.map(describeProblem).join(' '), next);
}

/** Reads text that is about to be written. */
export function parseDraft(key: string, text: string): WorkRecord {
  refuseOversize(key, Buffer.byteLength(text), MAX_RECORD_BYTES);
  return parseOrRefuse(key, text, 'Nothing was written. Change the value that causes this, then try again.');
}

export function findRecordIn({ key, bytes }: Snapshot): WorkRecord | undefined {
  try {
    return parseRecord(key, decode(bytes).text, hashBytes(bytes)).record;
  } catch {
    return undefined;
  }
}

export function refuseOversize(name: string, bytes: number, limit: number): void {
  if (bytes <= limit) return;
  throw new StoreError(
    'limit',
    `${name} would take ${bytes.toLocaleString('en')} bytes, and the limit is ${limit / 1024 / 1024} MB.`,
    'Nothing was written. Keep the long text in a file of its own, and name that file instead.',
  );
}

/** The record in a file that was just written. A sync may have replaced the file already, so the bytes are parsed. */
export function writtenRecord<R extends WorkRecord>(store: LockedStore, file: Snapshot): R {
  const listed = store.workgraph.graph.atKey(file.key);
  return (listed?.hash === hashBytes(file.bytes) ? listed : findRecordIn(file)) as R;
}

/** Writes the file of an id that was just claimed. If that fails, or the name is taken, the claim is released. */
export function createClaimed(store: LockedStore, claimed: RecordIdentity, file: Snapshot): boolean {
  let isCreated = false;
  try {
    isCreated = store.create(claimed, file);
    return isCreated;
  } finally {
    // On a full disk this fails too. Healing then releases the claim, if another host ever wants the id.
    if (!isCreated) quietly(() => store.claim(claimed, ['removed']));
  }
}

/** Changes a record's text as it is on disk now, and starts again if someone saves the file meanwhile. */
export function rewriteRecord<R extends WorkRecord>(
  store: LockedStore,
  record: R,
  change: (text: string, current: WorkRecord) => string,
): R {
  const { key } = record;
  return retryIfChanged(key, () => {
    const old = getFile(store, record);
    const { text, encoding } = decode(old.bytes);
    const current = parseOrRefuse(key, text, 'The file was left as it is. Mend it, then try again.');
    const changed = change(text, current);
    if (changed === text) return writtenRecord<R>(store, old);
    const file = { key, bytes: encode(changed, encoding) };
    refuseOversize(key, file.bytes.length, MAX_RECORD_BYTES);
    if (!store.replace(current, old, file)) return undefined;
    announceWrite(store, current, old, file);
    return writtenRecord<R>(store, file);
  });
}

/** The record's file as it is now. It refuses one that a sync has replaced with another record. */
export function getFile(store: LockedStore, record: WorkRecord): Snapshot {
  const file = store.find(record.key);
  const current = file && hashBytes(file.bytes) !== record.hash ? findRecordIn(file) : undefined;
  if (record.uid && current?.uid && current.uid !== record.uid) throw replacedError(record, current);
  if (file) return file;
  throw new StoreError(
    'not-found',
    `${record.key} was removed a moment ago.`,
    `Run \`ctxstore restore ${record.id}\` to bring it back.`,
  );
}

/** Repeats an attempt that gives nothing when an editor or a sync saved the file under it. */
export function retryIfChanged<T>(key: string, attempt: () => T | undefined | false): T {
  for (let attempts = 0; attempts < MAX_ATTEMPTS; attempts++) {
    const result = attempt();
    if (result) return result;
  }
  throw new StoreError('io', `${key} keeps changing, so it was left as it is.`, 'Try again in a moment.');
}

export function replacedError(record: WorkRecord, current: WorkRecord): StoreError {
  return new StoreError(
    'refused',
    `A sync has just put another record, "${current.title}", at ${record.id}.`,
    `Nothing was written. ForkSearch for "${record.title}" to find its id, then try again.`,
  );
}
