import { hashBytes } from '../../fs/hash.ts';
import { parseConfig } from '../../markdown/config.ts';
import { decode } from '../../markdown/encoding.ts';
import { parseRecord } from '../../markdown/parse-record.ts';
import { parseVocabulary } from '../../markdown/vocabulary.ts';
import type { Config } from '../../model/config.ts';
import { scopeOf } from '../../model/ids.ts';
import { type FileRole, roleOf } from '../../model/layout.ts';
import type { Problem } from '../../model/problems.ts';
import type { Synonyms, WorkRecord } from '../../model/records.ts';
import { limitedToHosts } from '../links.ts';
import type { Place } from '../place.ts';
import { type FileHead, findDecoded, readHead, readWhole, SEARCHABLE_BYTES, toProblem } from './files.ts';

/**
 * `hash` changes whenever the content does. It is `hashBytes` of the file, except for long attachments, logs and
 * claims, which are never read whole just to be listed. It is empty for a record that cannot be read, and for
 * an ignored file.
 */
export type StoredFile = FileRole & { readonly key: string; readonly hash: string };
export type FileOf<Role extends FileRole['role']> = StoredFile & { readonly role: Role };

/** All that is kept of one file. Plain data, so that the cache holds it as it is. */
export interface ParsedFile {
  readonly key: string;
  readonly file?: StoredFile;
  readonly record?: WorkRecord;
  readonly problems?: readonly Problem[];
  readonly synonyms?: readonly Synonyms[];
  readonly config?: Config;
}

/** Files with these roles can be long, and nothing of them is kept, so only this many bytes are read. */
const START_BYTES: Partial<Record<FileRole['role'], number>> = {
  attachment: SEARCHABLE_BYTES,
  log: SEARCHABLE_BYTES,
  claims: 4096,
  stray: SEARCHABLE_BYTES,
  'conflict-copy': SEARCHABLE_BYTES,
};

/** Throws if the file cannot be read. Gives 'same' without parsing if its hash is the known one. */
export function parseFile(place: Place, key: string, knownHash: string | undefined): ParsedFile | 'same' {
  const role = roleOf(key);
  // It is listed only so that the backup can find it.
  if (role.role === 'ignored') return { key, file: { ...role, key, hash: '' } };
  const limit = START_BYTES[role.role];
  const content = limit ? readHead(place, key, limit) : whole(readWhole(place, key));
  if (content.hash === knownHash) return 'same';
  const file = { ...role, key, hash: content.hash };
  try {
    const parsed = parseContent(file, content);
    const link = place.links.get(scopeOf(key));
    return { key, file, ...parsed, ...(link && parsed.record && { record: limitedToHosts(parsed.record, link) }) };
  } catch (error) {
    return { key, file, problems: [toProblem(key, error)] };
  }
}

/** A record that cannot be read still holds its id. Any other such file is left out, so that nothing else opens it. */
export function unreadableFile(key: string, problem: Problem): ParsedFile {
  const role = roleOf(key);
  return { key, file: role.role === 'record' ? { ...role, key, hash: '' } : undefined, problems: [problem] };
}

function whole(bytes: Uint8Array): FileHead {
  return { bytes, isWhole: true, hash: hashBytes(bytes) };
}

function parseContent(file: StoredFile, content: FileHead): Omit<ParsedFile, 'key' | 'file'> {
  const { key } = file;
  const { bytes } = content;
  switch (file.role) {
    case 'record':
      return parseText(key, bytes, (text) => {
        const { record, problems } = parseRecord(key, text, file.hash);
        return { record, problems };
      });
    case 'vocabulary':
      return parseText(key, bytes, (text) => {
        const { groups, problems } = parseVocabulary(key, text);
        return { synonyms: groups, problems };
      });
    case 'config':
      return scopeOf(key) === 'project' ? parseText(key, bytes, (text) => parseConfig(key, text)) : {};
    case 'log': {
      const decoded = findDecoded(content);
      if (decoded) return { ...(decoded.doubt && { problems: [doubtful(key, decoded.doubt)] }) };
      const message = 'Some of this log is not text, so entries may be missing. Mend it, and save it as UTF-8.';
      return { problems: [{ key, severity: 'warning', code: 'undecodable', message }] };
    }
    case 'conflict-copy': {
      const message = `This is a conflict copy of ${file.original}, and is not served. Move what you need into that file, then remove this one.`;
      return { problems: [{ key, severity: 'error', code: 'conflict-copy', message }] };
    }
    case 'stray': {
      const message =
        'This file is not served. Move or rename it: records are decisions/D7.md, topics/tls.md and tasks/T7/task.md, and attachments go in tasks/T7/files/.';
      return { problems: [{ key, severity: 'warning', code: 'stray', message }] };
    }
    default:
      return {};
  }
}

function parseText<T extends { problems: Problem[] }>(key: string, bytes: Uint8Array, parse: (text: string) => T): T {
  const { text, doubt } = decode(bytes);
  const parsed = parse(text);
  return doubt ? { ...parsed, problems: [doubtful(key, doubt), ...parsed.problems] } : parsed;
}

function doubtful(key: string, message: string): Problem {
  return { key, severity: 'warning', code: 'doubtful-encoding', message };
}
