import { randomInt } from 'node:crypto';
import { StoreError } from '../../model/errors.ts';
import { bare, fold, isNumberedDecisionId, isTaskId, topicName } from '../../model/ids.ts';
import { roleOf } from '../../model/layout.ts';

const MAX_SLUG_WORDS = 5;
const MAX_SLUG_CHARACTERS = 32;
/** File systems allow 255, and a sync tool needs room for its conflict marks. */
const MAX_NAME_BYTES = 200;
const UID_LETTERS = 'abcdefghjkmnpqrstvwxyz';
const UID_CHARACTERS = `${UID_LETTERS}0123456789`;
const UID_LENGTH = 10;

/** It starts with a letter, so that no YAML reader takes it for a number. */
export function newUid(): string {
  const pick = (characters: string): string => characters.charAt(randomInt(characters.length));
  return pick(UID_LETTERS) + Array.from({ length: UID_LENGTH - 1 }, () => pick(UID_CHARACTERS)).join('');
}

/** `decisions/D12-test-the-config.md`. The slug is for people, and stays when the title changes. */
export function decisionPath(id: string, title: string): string {
  const words =
    fold(title)
      .replace(/['’]/g, '')
      .match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu) ?? [];
  let slug = '';
  for (const word of words.slice(0, MAX_SLUG_WORDS)) {
    if (slug !== '' && slug.length + word.length > MAX_SLUG_CHARACTERS) break;
    slug += `-${[...word].slice(0, MAX_SLUG_CHARACTERS).join('')}`;
  }
  return `decisions/${bare(id)}${slug}.md`;
}

export function topicPath(typed: string): string {
  const name = topicName(typed);
  const path = `topics/${name}.md`;
  if (isTaskId(name) || isNumberedDecisionId(name)) {
    throw new StoreError(
      'usage',
      `"${typed}" is an id, so it cannot be a topic's name.`,
      'Choose a word, as in "tls".',
    );
  }
  if (isPlainName(name) && !/[:[\]]/.test(name) && roleOf(path).role === 'record') return path;
  throw new StoreError(
    'usage',
    `${JSON.stringify(typed)} cannot be a topic's name, because it must also serve as a file's.`,
    'Use a few words with no slash, colon, bracket or leading dot, as in "file-sync".',
  );
}

/** `name` may hold folders, as in `conf/tls.conf`. */
export function attachmentKey(taskFolder: string, name: string): string {
  const key = `${taskFolder}/files/${name.normalize('NFC')}`;
  if (name.split('/').every(isPlainName) && roleOf(key).role === 'attachment') return key;
  throw new StoreError(
    'usage',
    `${JSON.stringify(name)} cannot be an attachment's name.`,
    'Use a relative name with no "..", that does not look like a temporary file or a conflict copy.',
  );
}

function isPlainName(name: string): boolean {
  return !/^\.{0,2}$|[/\\\p{Cc}\p{Cs}]/u.test(name) && Buffer.byteLength(name) <= MAX_NAME_BYTES;
}
