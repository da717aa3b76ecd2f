// What the keys of each kind of record mean.

import { findGlobFault } from '../model/glob-limits.ts';
import { normaliseId, qualify, type Scope, topicName } from '../model/ids.ts';
import {
  DECISION_STATUSES,
  type Decision,
  type DecisionStatus,
  GUARDS,
  type Guard,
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

export function taskFields(fields: Fields, scope: Scope): Own<Task> {
  return {
    kind: 'task',
    status: taskStatus(fields),
    topics: topicsIn(fields, 'topics'),
    dependsOn: idsIn(fields, 'depends_on', scope),
    supersedes: idsIn(fields, 'supersedes', scope),
    supersededBy: idsIn(fields, 'superseded_by', scope),
    hosts: hostsIn(fields, 'hosts'),
    doneWhen: fields.phrases('done_when', withoutBackticks),
    sources: fields.list('sources'),
  };
}

export function decisionFields(fields: Fields, scope: Scope): Own<Decision> {
  const successor = SUPERSEDED_BY.exec(fields.word('status') ?? '')?.[1];
  const supersededBy = idsIn(fields, 'superseded_by', scope);
  const [from] = idsIn(fields, 'from', scope);
  const paths = globsIn(fields);
  const commands = commandsIn(fields);
  const enforce = guardIn(fields, paths.length + commands.length > 0);
  return {
    kind: 'decision',
    status: successor ? 'superseded' : decisionStatus(fields),
    topics: topicsIn(fields, 'topics'),
    when: fields.phrases('when'),
    keywords: fields.list('keywords'),
    paths,
    commands,
    hosts: hostsIn(fields, 'hosts'),
    always: fields.flag('always', false),
    supersedes: idsIn(fields, 'supersedes', scope),
    supersededBy: successor ? compact([...supersededBy, ...spellIds(successor, scope)]) : supersededBy,
    refines: idsIn(fields, 'refines', scope),
    examples: fields.phrases('examples'),
    counterexamples: fields.phrases('counterexamples'),
    ...(enforce && { enforce }),
    ...(from && { from }),
  };
}

export function topicFields(fields: Fields): Own<Topic> {
  const related = topicsIn(fields, 'related');
  return { kind: 'topic', aliases: fields.list('aliases'), related, sources: fields.list('sources') };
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

/** Markdown's habit. A shell would run what is inside, and then its output. */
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
function guardIn(fields: Fields, hasTrigger: boolean): Guard | undefined {
  const word = fields.word('enforce');
  if (word === undefined || findFlag(word) === false) return undefined;
  if (!hasTrigger) fields.warn('enforce', 'idle-guard', 'enforce guards nothing here. Add paths or commands.');
  const letters = word.toLowerCase().replace(/[\s_-]/g, '');
  const exact = GUARDS.find((guard) => guard.replace('-', '') === letters);
  if (exact) return exact;
  const guard = (findNearest(word, GUARDS) as Guard | undefined) ?? 'deny';
  fields.warn('enforce', 'unknown-value', unknown('enforce', word, GUARDS, `it counts as ${guard}`));
  return guard;
}

function globsIn(fields: Fields): readonly string[] {
  const globs = fields.list('paths', withoutBackticks);
  const joined = globs.find((glob) => glob.includes(' ') && glob.split(' ').every((part) => part.includes('*')));
  if (joined && joined === fields.find('paths')?.inline) {
    fields.warn('paths', 'ambiguous-value', `${shown(joined)} is read as one glob. Put commas between several.`);
  }
  for (const glob of globs) {
    const fault = findGlobFault(glob);
    if (fault) fields.warn('paths', 'bad-glob', `The glob ${shown(glob)} never matches: ${fault}.`);
  }
  return globs;
}

function commandsIn(fields: Fields): readonly string[] {
  const entry = fields.find('commands');
  if (entry && entry.value === entry.inline && entry.inline.includes(', ')) {
    const message = `${shown(entry.inline)} is read as one command. Write [a, b] for several, or quote it if it is one.`;
    fields.warn('commands', 'ambiguous-value', message);
  }
  return fields.phrases('commands', withoutBackticks);
}

export function unknown(key: string, word: string, valid: readonly string[], effect: string): string {
  const nearest = findNearest(word, valid);
  const next = nearest ? `Did you mean "${nearest}"?` : `Write one of: ${valid.join(', ')}.`;
  return `${key} ${shown(word)} is not known, so ${effect}. ${next}`;
}
