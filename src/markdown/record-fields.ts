// Reads the keys of a record as the types that `model/keys.ts` gives them.

import { findGlobFault } from '../model/glob-limits.ts';
import { normaliseId, qualify, type Scope, topicName } from '../model/ids.ts';
import {
  GUARDS,
  type Guard,
  KEYS_BY_KIND,
  type KeyType,
  type KeyValues,
  type Kind,
  type PropertiesOf,
} from '../model/keys.ts';
import {
  DECISION_STATUSES,
  type Decision,
  type DecisionStatus,
  TASK_STATUSES,
  type Task,
  type TaskStatus,
  type Topic,
} from '../model/records.ts';
import { findDecisionStatus, findTaskStatus } from '../model/statuses.ts';
import { findNearest } from '../model/suggest.ts';
import { compact, type Fields, findFlag } from './fields.ts';
import { detached, shown } from './lines.ts';
import { findLeadingId } from './links.ts';
import { isMap } from './yaml-engine.ts';

type Shared = keyof Task & keyof Topic & keyof Decision;
type Own<R> = Omit<R, Exclude<Shared, 'kind'>>;

const NO_REFS: Readonly<Record<string, string>> = Object.freeze({});
const SUPERSEDED_BY = /^super[sc]eded[ _-]by:? +(\S+)$/i;

const READERS: { [Type in KeyType]: (fields: Fields, name: string, scope: Scope) => KeyValues[Type] } = {
  phrases: (fields, name) => fields.phrases(name),
  words: (fields, name) => fields.list(name),
  names: (fields, name) => fields.list(name),
  hosts: hostsIn,
  globs: globsIn,
  commands: commandsIn,
  topics: topicsIn,
  ids: idsIn,
  id: (fields, name, scope) => idsIn(fields, name, scope)[0],
  flag: (fields, name) => fields.flag(name, false),
  guard: guardIn,
};

export function taskFields(fields: Fields, scope: Scope): Own<Task> {
  return { kind: 'task', status: taskStatus(fields), ...readKeys('task', fields, scope) };
}

export function decisionFields(fields: Fields, scope: Scope): Own<Decision> {
  const keys = readKeys('decision', fields, scope);
  if (keys.enforce && keys.paths.length + keys.commands.length === 0) {
    fields.warn('enforce', 'idle-guard', 'enforce guards nothing here. Add paths or commands.');
  }
  const successor = SUPERSEDED_BY.exec(fields.word('status') ?? '')?.[1];
  if (!successor) return { kind: 'decision', status: decisionStatus(fields), ...keys };
  const supersededBy = compact([...keys.supersededBy, ...spellIds(successor, scope)]);
  return { kind: 'decision', status: 'superseded', ...keys, supersededBy };
}

export function topicFields(fields: Fields, scope: Scope): Own<Topic> {
  return { kind: 'topic', ...readKeys('topic', fields, scope) };
}

/** A key with no value gets no property, so that a record equals its copy from the JSON cache. */
function readKeys<K extends Kind>(kind: K, fields: Fields, scope: Scope): PropertiesOf<K> {
  const properties: Record<string, unknown> = {};
  for (const { name, property, type } of KEYS_BY_KIND[kind]) {
    const value = READERS[type](fields, name, scope);
    if (value !== undefined) properties[property] = value;
  }
  return properties as PropertiesOf<K>;
}

export function idsIn(fields: Fields, name: string, scope: Scope): readonly string[] {
  return fields.list(name, (item) => spellIds(item, scope));
}

export function refsIn(fields: Fields, scope: Scope): Readonly<Record<string, string>> {
  const value = fields.find('refs')?.value;
  // Anything but a map is someone's own list of references, and pins nothing.
  if (!isMap(value)) return NO_REFS;
  const pins = Object.entries(value).flatMap(([id, uid]) =>
    typeof uid === 'string' && uid !== '' ? [[qualify(normaliseId(id), scope), detached(uid)]] : [],
  );
  return pins.length === 0 ? NO_REFS : Object.fromEntries(pins);
}

/** One item may hold several ids, as in `T1 and T2`, and a remark in brackets. Other words name a record together. */
function spellIds(item: string, scope: Scope): string[] {
  const words = item.replace(/ \(.*/s, '').split(/[\s,;，、]+/);
  const found = words.map((word) => findLeadingId(word.replace(/^[[#]+|[\]|].*/g, '')));
  const ids = found[0] === undefined ? [item] : found.filter((id) => id !== undefined);
  return ids.map(normaliseId).flatMap((id) => (/^(?:-|none|n\/a|없음|)$/i.test(id) ? [] : qualify(id, scope)));
}

export function hostsIn(fields: Fields, name: string): readonly string[] {
  return fields.list(name, (item) => item.split(/\s+/));
}

/** People put commands and paths in backticks, as in markdown. A shell would run them as a substitution. */
function withoutBackticks(text: string): string {
  return text.replace(/^`([^`]+)`$/, '$1');
}

function topicsIn(fields: Fields, name: string): readonly string[] {
  return fields.list(name, (item) => topicName(item.replace(/^#|^\[\[|\]\]$/g, '')));
}

function taskStatus(fields: Fields): TaskStatus {
  const word = fields.word('status') ?? 'todo';
  const status = findStatus(word, findTaskStatus);
  if (!status) fields.warn('status', 'unknown-status', unknown('status', word, TASK_STATUSES, 'it counts as todo'));
  return status ?? 'todo';
}

function decisionStatus(fields: Fields): DecisionStatus {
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
function guardIn(fields: Fields, name: string): Guard | undefined {
  const word = fields.word(name);
  if (word === undefined || findFlag(word) === false) return undefined;
  const letters = word.toLowerCase().replace(/[\s_-]/g, '');
  const exact = GUARDS.find((guard) => guard.replace('-', '') === letters);
  if (exact) return exact;
  const guard = (findNearest(word, GUARDS) as Guard | undefined) ?? 'deny';
  fields.warn(name, 'unknown-value', unknown(name, word, GUARDS, `it counts as ${guard}`));
  return guard;
}

function globsIn(fields: Fields, name: string): readonly string[] {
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

function commandsIn(fields: Fields, name: string): readonly string[] {
  const entry = fields.find(name);
  if (name === 'commands' && entry && entry.value === entry.inline && entry.inline.includes(', ')) {
    const message = `${shown(entry.inline)} is read as one command. Write [a, b] for several, or quote it if it is one.`;
    fields.warn(name, 'ambiguous-value', message);
  }
  return fields.phrases(name, withoutBackticks);
}

export function unknown(key: string, word: string, valid: readonly string[], effect: string): string {
  const nearest = findNearest(word, valid);
  const next = nearest ? `Did you mean "${nearest}"?` : `Write one of: ${valid.join(', ')}.`;
  return `${key} ${shown(word)} is not known, so ${effect}. ${next}`;
}
