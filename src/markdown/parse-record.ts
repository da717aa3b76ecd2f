// Turns a file's text into a record. Each key is read as the type that `model/keys.ts` gives it.

import { bare, normaliseId, qualify, type Scope, scopeOf, topicName } from '../model/ids.ts';
import {
  GUARDS,
  type Guard,
  KEYS_BY_KIND,
  type KeyType,
  type KeyValues,
  type Kind,
  keyNamesOf,
  type PropertiesOf,
} from '../model/keys.ts';
import { roleOf } from '../model/layout.ts';
import { findGlobFault, MAX_RECORD_BYTES } from '../model/limits.ts';
import type { Problem } from '../model/problems.ts';
import {
  DECISION_STATUSES,
  type Decision,
  type DecisionStatus,
  TASK_STATUSES,
  type Task,
  type TaskStatus,
  type Topic,
  type WorkRecord,
} from '../model/records.ts';
import { findDecisionStatus, findTaskStatus } from '../model/statuses.ts';
import { findNearest } from '../model/suggest.ts';
import { findConflictMarker, findLostKeys, findSecondFrontMatter } from './damage.ts';
import { compact, FieldReader, findFlag, unknown } from './fields.ts';
import { findFrontMatter, splitRecord } from './front-matter.ts';
import { detached, error, inFile, isError, type LineProblem, shown, withLineFeeds } from './lines.ts';
import { findLeadingId, findLinks, withoutWikiLinks } from './links.ts';
import { findHeadings, standardRank, withoutComments } from './sections.ts';
import { isMap } from './values.ts';

const MAX_FALLBACK_TITLE_CHARACTERS = 120;
const KEY_NAMES = { task: keyNamesOf('task'), decision: keyNamesOf('decision'), topic: keyNamesOf('topic') };
const OWN_FIELDS = { task: taskFields, decision: decisionFields, topic: topicFields };

/** Never throws. There is no `record` when a problem is an error. */
export function parseRecord(
  key: string,
  saved: string,
  hash: string,
): { record?: WorkRecord; body: string; problems: Problem[] } {
  const role = roleOf(key);
  const refused = (faults: LineProblem[], body = ''): { body: string; problems: Problem[] } => {
    return { body, problems: inFile(key, faults) };
  };
  if (role.role !== 'record') return refused([error(1, 'stray', 'No record belongs at this path. Move the file.')]);
  if (saved.length * 3 > MAX_RECORD_BYTES && Buffer.byteLength(saved) > MAX_RECORD_BYTES) {
    const message = `It is larger than ${MAX_RECORD_BYTES / 1024 ** 2} MB. Move the long text to an attachment.`;
    return refused([error(1, 'limit', message)]);
  }
  const text = withLineFeeds(saved);
  const { block, bodyStart, body, entries, faults } = splitRecord(text);
  const conflict = findConflictMarker(text);
  if (conflict || faults.some(isError)) return refused(conflict ? [conflict] : faults, body);

  const fields = new FieldReader(entries);
  const title = fields.text('title') ?? findTitle(text.slice(0, block?.start ?? 0), body) ?? bare(role.id);
  const record = buildRecord(role, fields, { key, hash, title, links: compact(findLinks(key, body)) });
  fields.warnOfMisspeltKeys(KEY_NAMES[role.kind]);
  fields.warnOfNestedKeys(['status', 'enforce']);
  const lost = block ? findSecondFrontMatter(text, bodyStart) : findLostKeys(text);
  if (lost) fields.faults.push(lost);
  if (fields.faults.some(isError)) return refused(fields.faults, body);
  return { record, body, problems: inFile(key, fields.faults) };
}

/** The text after the front matter, with `\n` endings. It reads no YAML. */
export function bodyOf(saved: string): string {
  return findFrontMatter(withLineFeeds(saved)).body;
}

function buildRecord(
  { kind, id }: { kind: Kind; id: string },
  fields: FieldReader,
  { key, hash, title, links }: Pick<WorkRecord, 'key' | 'hash' | 'title' | 'links'>,
): WorkRecord {
  const scope = scopeOf(key);
  const uid = fields.word('uid');
  const created = fields.day('created');
  const updated = fields.day('updated');
  return {
    key,
    scope,
    id,
    hash,
    title,
    formerly: idsIn(fields, 'formerly', scope),
    refs: refsIn(fields, scope),
    links,
    ...OWN_FIELDS[kind](fields, scope),
    ...(uid && { uid }),
    ...(created && { created }),
    ...(updated && { updated }),
  };
}

/** The first heading, unless it only starts a standard section, and else the first line of text. */
function findTitle(preamble: string, body: string): string | undefined {
  const heading = findHeadings(body)[0] ?? findHeadings(preamble)[0];
  const title =
    heading?.name && standardRank(heading.name) < 0
      ? heading.name
      : /^(?!#{1,6} |```|~~~)[^\p{L}\p{N}\n]*[\p{L}\p{N}].*/mu.exec(withoutComments(body))?.[0];
  if (title === undefined) return undefined;
  const line = title.trim().replace(/^(?:[-*+>] +)+(?:\[.\] +)?/, '');
  const characters = [...line.slice(0, 2 * MAX_FALLBACK_TITLE_CHARACTERS + 1)];
  const isLong = characters.length > MAX_FALLBACK_TITLE_CHARACTERS;
  return detached(isLong ? `${characters.slice(0, MAX_FALLBACK_TITLE_CHARACTERS).join('')}…` : line);
}

type Shared = keyof Task & keyof Topic & keyof Decision;
type Own<R> = Omit<R, Exclude<Shared, 'kind'>>;

const NO_REFS: Readonly<Record<string, string>> = Object.freeze({});
const SUPERSEDED_BY = /^super[sc]eded[ _-]by:? +(\S+)$/i;

const READERS: { [Type in KeyType]: (fields: FieldReader, name: string, scope: Scope) => KeyValues[Type] } = {
  phrases: (fields, name) => fields.phrases(name),
  words: (fields, name) => fields.list(name),
  names: (fields, name) => fields.list(name),
  hosts: (fields, name) => fields.hosts(name),
  globs: globsIn,
  commands: commandsIn,
  topics: topicsIn,
  ids: idsIn,
  id: (fields, name, scope) => idsIn(fields, name, scope)[0],
  flag: (fields, name) => fields.flag(name, false),
  guard: guardIn,
};

function taskFields(fields: FieldReader, scope: Scope): Own<Task> {
  return { kind: 'task', status: taskStatus(fields), ...readKeys('task', fields, scope) };
}

function decisionFields(fields: FieldReader, scope: Scope): Own<Decision> {
  const keys = readKeys('decision', fields, scope);
  if (keys.enforce && keys.paths.length + keys.commands.length === 0) {
    fields.warn('enforce', 'idle-guard', 'enforce guards nothing here. Add paths or commands.');
  }
  const successor = SUPERSEDED_BY.exec(fields.word('status') ?? '')?.[1];
  if (!successor) return { kind: 'decision', status: decisionStatus(fields), ...keys };
  const supersededBy = compact([...keys.supersededBy, ...spellIds(successor, scope)]);
  return { kind: 'decision', status: 'superseded', ...keys, supersededBy };
}

function topicFields(fields: FieldReader, scope: Scope): Own<Topic> {
  return { kind: 'topic', ...readKeys('topic', fields, scope) };
}

/** A key with no value gets no property, so that a record equals its copy from the JSON cache. */
function readKeys<K extends Kind>(kind: K, fields: FieldReader, scope: Scope): PropertiesOf<K> {
  const properties: Record<string, unknown> = {};
  for (const { name, property, type } of KEYS_BY_KIND[kind]) {
    const value = READERS[type](fields, name, scope);
    if (value !== undefined) properties[property] = value;
  }
  return properties as PropertiesOf<K>;
}

function idsIn(fields: FieldReader, name: string, scope: Scope): readonly string[] {
  return fields.list(name, (item) => spellIds(item, scope));
}

function refsIn(fields: FieldReader, scope: Scope): Readonly<Record<string, string>> {
  const value = fields.find('refs')?.value;
  // Anything but a map is someone's own list of references, and pins nothing.
  if (!isMap(value)) return NO_REFS;
  const pins = Object.entries(value).flatMap(([id, uid]) =>
    typeof uid === 'string' && uid !== '' ? [[qualify(normaliseId(id), scope), detached(uid)]] : [],
  );
  return pins.length === 0 ? NO_REFS : Object.fromEntries(pins);
}

/** One item may hold several ids, as in `T1 and T2`, and a remark in brackets. Other words name a record together. */
function spellIds(typed: string, scope: Scope): string[] {
  const item = withoutWikiLinks(typed);
  const words = item.replace(/ \(.*/s, '').split(/[\s,;，、]+/);
  const found = words.map((word) => findLeadingId(word.replace(/^[[#]+|[\]|].*/g, '')));
  const ids = found[0] === undefined ? [item] : found.filter((id) => id !== undefined);
  return ids.map(normaliseId).flatMap((id) => (/^(?:-|none|n\/a|없음|)$/i.test(id) ? [] : qualify(id, scope)));
}

/** People put commands and paths in backticks, as in markdown. A shell would run them as a substitution. */
function withoutBackticks(text: string): string {
  return text.replace(/^`([^`]+)`$/, '$1');
}

function topicsIn(fields: FieldReader, name: string): readonly string[] {
  return fields.list(name, (item) => topicName(withoutWikiLinks(item).replace(/^#|^\[\[|\]\]$/g, '')));
}

function taskStatus(fields: FieldReader): TaskStatus {
  const word = fields.word('status') ?? 'todo';
  const status = findStatus(word, findTaskStatus);
  if (!status) fields.warn('status', 'unknown-status', unknown('status', word, TASK_STATUSES, 'it counts as todo'));
  return status ?? 'todo';
}

function decisionStatus(fields: FieldReader): DecisionStatus {
  const word = fields.word('status') ?? 'active';
  const status = findStatus(word, findDecisionStatus);
  if (!status)
    fields.refuse('status', 'unknown-status', unknown('status', word, DECISION_STATUSES, 'it is not served'));
  return status ?? 'proposed';
}

/** Also reads `✅ done` and `Done (2026-01-05)`. */
function findStatus<Status>(word: string, find: (typed: string) => Status | undefined): Status | undefined {
  return find(word) ?? find(word.slice(0, 80).replace(/\([\d\s./-]*\)|[\p{Extended_Pictographic}*.]/gu, ''));
}

/** A guard that cannot be understood stays on, since whoever wrote the key wanted one. */
function guardIn(fields: FieldReader, name: string): Guard | undefined {
  const word = fields.word(name);
  if (word === undefined || findFlag(word) === false) return undefined;
  const letters = word.toLowerCase().replace(/[\s_-]/g, '');
  const exact = GUARDS.find((guard) => guard.replace('-', '') === letters);
  if (exact) return exact;
  const guard = (findNearest(word, GUARDS) as Guard | undefined) ?? 'deny';
  fields.warn(name, 'unknown-value', unknown(name, word, GUARDS, `it counts as ${guard}`));
  return guard;
}

function globsIn(fields: FieldReader, name: string): readonly string[] {
  const globs = fields.list(name, withoutBackticks);
  const joined = globs.find((glob) => glob.includes(' ') && glob.split(' ').every((part) => part.includes('*')));
  if (joined && joined === fields.find(name)?.inline) {
    fields.warn(name, 'ambiguous-value', `${shown(joined)} is read as one glob. Put commas between several.`);
  }
  for (const glob of globs) {
    const fault = findGlobFault(glob);
    if (fault) fields.warn(name, 'bad-glob', `The glob ${shown(glob)} never matches: ${fault}.`);
  }
  return globs;
}

function commandsIn(fields: FieldReader, name: string): readonly string[] {
  const entry = fields.find(name);
  if (name === 'commands' && entry && entry.value === entry.inline && entry.inline.includes(', ')) {
    const message = `${shown(entry.inline)} is read as one command. Write [a, b] for several, or quote it if it is one.`;
    fields.warn(name, 'ambiguous-value', message);
  }
  return fields.phrases(name, withoutBackticks);
}
