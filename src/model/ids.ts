/** The store that something belongs to: `project`, `global` (the host-wide one), or the name of a linked store. */
export type Scope = string;

const GLOBAL_PREFIX = 'global:';
const TASK_ID = /^T\d+(?:\.(?!files(?:\.|$))[A-Z0-9]+)*$/i;
const NUMBERED_DECISION_ID = /^D\d+$/i;
/** A topic may be named `k8s:ingress`. So only a numbered id or a file's key, after the colon, marks a linked store. */
const LINK_PREFIX = /^[^\s:/.]+:(?=$|[TD]\d|(?:[Dd]ecisions|[Tt]asks|[Tt]opics)(?:\/|$)|[Vv]ocabulary\.)/;

function prefixOf(id: string): string {
  if (!id.includes(':')) return '';
  return id.startsWith(GLOBAL_PREFIX) ? GLOBAL_PREFIX : (LINK_PREFIX.exec(id)?.[0] ?? '');
}

export function scopeOf(id: string): Scope {
  return prefixOf(id).slice(0, -1) || 'project';
}

/** A linked store is read, and never written. */
export function isLinked(scope: Scope): boolean {
  return scope !== 'project' && scope !== 'global';
}

/** `global:D3` gives `D3`. It works alike on file keys, which carry the same prefix. */
export function bare(id: string): string {
  return id.slice(prefixOf(id).length);
}

/** Adds `global:` to a bare id that a host-wide record holds. The opposite of `bare`. */
export function qualify(id: string, scope: Scope): string {
  return scope === 'project' || prefixOf(id) || id.startsWith(`${scope}:`) ? id : `${scope}:${id}`;
}

export function isTaskId(id: string): boolean {
  return TASK_ID.test(bare(id));
}

export function isNumberedDecisionId(id: string): boolean {
  return NUMBERED_DECISION_ID.test(bare(id));
}

/** Names that differ only in case or Unicode form are one name: a Mac's disk cannot tell them apart. */
export function fold(name: string): string {
  return name.normalize('NFC').toLowerCase();
}

/** The one spelling of a topic's name: `File Sync` gives `file-sync`. */
export function topicName(text: string): string {
  return fold(text.trim()).replace(/\s+/g, '-');
}

/** An id as people type it (`t7.1`, `[[D012]]`, `Global:d3`) in its one spelling. Other names keep their case. */
export function normaliseId(typed: string): string {
  const text = typed.trim().replace(/^\[+|(?<!\])\]+$/g, '');
  const store = /^[^\s:/.]+:/.exec(text)?.[0] ?? '';
  const [prefix, name] = [fold(store), text.slice(store.length).trim()];
  if (TASK_ID.test(name) || NUMBERED_DECISION_ID.test(name))
    return prefix + name.toUpperCase().replace(/(^[TD]|\.)0+(?=\d)/g, '$1');
  return (prefix === GLOBAL_PREFIX ? prefix + name : text).normalize('NFC').replace(/\s+/g, '-');
}

/** `T7.1` gives `T7`. Top-level tasks and other records have no parent. */
export function parentId(id: string): string | undefined {
  const dot = id.lastIndexOf('.');
  return dot > 0 && isTaskId(id) ? id.slice(0, dot) : undefined;
}

/** A string that sorts as people expect ids to (T2 before T10, the project's before others), in any locale. */
export function sortKey(id: string): string {
  const padded = bare(id).replace(/\d+/g, (digits) => digits.padStart(12, '0'));
  const scope = scopeOf(id);
  return (isLinked(scope) ? `2${scope} ` : scope === 'global' ? '1' : '0') + padded.toLowerCase();
}

export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

export function compareIds(a: string, b: string): number {
  return compareText(sortKey(a), sortKey(b));
}
