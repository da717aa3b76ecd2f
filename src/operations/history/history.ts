import { z } from 'zod';
import { counted, oneLine } from '../../answers/lines.ts';
import { quietly } from '../../fs/disk.ts';
import { hashBytes } from '../../fs/hash.ts';
import { decode } from '../../markdown/encoding.ts';
import { StoreError } from '../../model/errors.ts';
import { normaliseId, scopeOf } from '../../model/ids.ts';
import { findOwnerId, roleOf } from '../../model/layout.ts';
import { noStoreError } from '../../store/place.ts';
import { addLostToHistory, getVersion, versionsUnder } from '../../store/sync/restore.ts';
import { type KeptVersion, type VersionEvent, versionName } from '../../store/write/history.ts';
import { findRecordIn } from '../../store/write/record-files.ts';
import { getRecord } from '../lookup.ts';
import { defineOperation } from '../operation.ts';
import { text } from '../schema.ts';
import type { Session } from '../session.ts';

const MAX_TITLE_CHARACTERS = 80;
const EVENT_LABELS: Record<VersionEvent, string> = {
  written: 'written here',
  found: 'by hand or sync',
  removed: 'removed',
  lost: 'lost in a sync',
};

interface Listed {
  readonly version: string;
  readonly time: string;
  readonly event: VersionEvent;
  readonly file: string;
  /** Of a version that can be read as a record. */
  readonly title: string | undefined;
  readonly current: boolean;
}

export const history = defineOperation({
  name: 'history',
  effect: 'read',
  store: 'optional',
  input: z.object({
    id: z.string().describe('The task, decision or topic, even a removed one'),
    version: text('Print this version instead of the list'),
  }),
  commands: [
    {
      name: 'history',
      summary: "List a record's versions that this host has kept, or print one",
      positional: ['id', 'version?'],
      examples: ['history D12', 'history D12 3fa91c2'],
    },
  ],
  run({ id: typed, version: name }, session): { id: string; versions: Listed[]; text?: string } {
    const id = idInHistory(session, typed);
    const kept = versionsUnder(session.workgraph, id);
    if (name === undefined) return { id, versions: listing(session, kept) };
    const version = getVersion(kept, id, name);
    return { id, versions: listing(session, [version]), text: textOf(version) };
  },
  render({ id, versions, text }) {
    if (text !== undefined) return text.replace(/\r?\n$/, '').replace(/[^\P{Cc}\r\n\t]/gu, '');
    if (versions.length === 0) return `This host has kept no version of ${id} yet.`;
    return [
      `${id}: ${counted(versions.length, 'version')} on this host, newest first. Times are in UTC.`,
      ...versions.map(lineOf),
      `\`ctxstore history ${id} VERSION\` prints one, and \`ctxstore restore ${id} VERSION\` brings it back.`,
    ].join('\n');
  },
});

/** A path inside the store, which may be typed with the store's folder in front. */
export function keyOfTyped(typed: string): string {
  return typed.trim().replace(/^(?:.*\/)?\.workgraph\//, '');
}

/** The id as the store spells it, or the path of a file that belongs to no record. With nothing kept under it, it must at least be a record's. */
export function idInHistory(session: Session, typed: string): string {
  const key = keyOfTyped(typed);
  const isPath = /\/|\.(?:md|ya?ml)$|^\./i.test(key);
  const hasOwnHistory = isPath && versionsUnder(session.workgraph, key).length > 0;
  const id = isPath ? (hasOwnHistory ? key : (findOwnerId(key) ?? key)) : normaliseId(typed);
  if (!session.place.hasStore && scopeOf(id) === 'project') throw noStoreError(session.place);
  addLostToHistory(session.workgraph, id);
  return session.graph.find(id)?.id ?? versionsUnder(session.workgraph, id).at(-1)?.id ?? getRecord(session, id).id;
}

function listing({ workgraph }: Session, kept: readonly KeptVersion[]): Listed[] {
  const newestFirst = kept.toReversed();
  const keys = new Set(kept.map(({ key }) => key));
  const hashes = new Map([...keys].map((key) => [key, quietly(() => hashBytes(workgraph.bytes(key)))]));
  return newestFirst.map((version) => {
    const { hash, time, event, key } = version;
    const title = roleOf(key).role === 'record' ? findRecordIn(version)?.title : undefined;
    const current =
      hashes.get(key) === hash && newestFirst.find((each) => each.key === key && each.hash === hash) === version;
    return { version: versionName(hash), time: new Date(time).toISOString(), event, file: key, title, current };
  });
}

function lineOf({ version, time, event, file, title, current }: Listed): string {
  const columns = [version, time.slice(0, 19).replace('T', ' '), EVENT_LABELS[event].padEnd(EVENT_LABELS.found.length)];
  return `${columns.join('  ')}  ${oneLine(title ?? file, MAX_TITLE_CHARACTERS)}${current ? ' (current)' : ''}`;
}

function textOf({ id, key, hash, bytes }: KeptVersion): string {
  const text = quietly(() => decode(bytes).text);
  if (text !== undefined) return text;
  const next = `\`ctxstore restore ${id} ${versionName(hash)}\` brings it back.`;
  throw new StoreError('refused', `That version of ${key} is not text.`, next);
}
