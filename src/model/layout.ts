import { bare, fold, isTaskId, normaliseId, qualify, scopeOf, topicName } from './ids.ts';
import type { Kind } from './records.ts';

export const STORE_FOLDER = '.workgraph';
/** Beside a store: the Mutagen project that syncs it. */
export const MUTAGEN_FILE = 'mutagen.yml';
/** Inside a store: locks and whatever else must be neither committed nor synced. */
export const LOCAL_FOLDER = '.local';
/** In a vault: what `export obsidian` wrote there. An import knows such a vault by it. */
export const EXPORT_MANIFEST = '.ctxstore-export.json';
/** Beside it: the folder of the tasks' attachments. */
export const EXPORT_ATTACHMENTS = 'Attachments';

/** What a file in a store is, as told by its path alone. Ids are qualified. */
export type FileRole =
  | { readonly role: 'record'; readonly kind: Kind; readonly id: string }
  | { readonly role: 'log'; readonly task: string; readonly host: string }
  | { readonly role: 'attachment'; readonly task: string; readonly name: string }
  | { readonly role: 'claims' | 'now'; readonly host: string }
  | { readonly role: 'vocabulary' | 'config' | 'vision' | 'tidy' | 'dismissed' }
  /** A sync or merge tool's copy of one side of a conflict. */
  | { readonly role: 'conflict-copy'; readonly original: string }
  /** A file that someone may take for a record, under a name or in a place where it is none. */
  | { readonly role: 'stray' }
  | { readonly role: 'ignored' };

const IGNORED: FileRole = { role: 'ignored' };
const TEMPORARY_NAME = /^(?:#.*#|~.*|4913)$|(?:~|\.(?:tmp|temp|sw[a-p]|crswap|icloud)|___jb_\w+___)$/i;
const HIDDEN_TOOL_NAME = /^\.(?:#|git$|DS_Store$|_|mutagen-temporary-|syncthing\.|unison\.)/;
const CONFLICT_MARK =
  /\.sync-conflict-[\w-]+|_(?:BASE|LOCAL|REMOTE|BACKUP)_\d+(?=\.\w+$)| ?\((?:conflict[ _][^)]*|[^)]*(?:conflicted copy|충돌|競合)[^)]*|case conflict[^)]*)\)/i;
/** `D7.md` at the top, `decision/D7.md`, `decisions/D7.txt` and `tasks/T7/task.markdown`. */
const NEAR_MISS =
  /^(?:[dt]\d[^/]*|(?:decision|topic|task)\/.+)\.md$|^(?:(?:decisions|topics)\/[^.].*|tasks\/.+\/task(?:\.md)?)\.(?:markdown|mdx|txt)$/i;

/** Editors and sync tools leave such files and folders behind while they save. */
export function isTemporaryName(name: string): boolean {
  return TEMPORARY_NAME.test(name) || HIDDEN_TOOL_NAME.test(name);
}

export function roleOf(key: string): FileRole {
  const parts = bare(key).split('/');
  if (parts.some(isTemporaryName)) return IGNORED;
  const original = withoutConflictMark(key);
  if (original !== key && roleOf(original).role !== 'ignored') return { role: 'conflict-copy', original };
  const role = roleByPlace(parts, key);
  return role === IGNORED && NEAR_MISS.test(bare(key)) ? { role: 'stray' } : role;
}

/** The id of the record that a file is, or whose log or attachment it is. */
export function findOwnerId(key: string): string | undefined {
  const file = roleOf(key);
  if (file.role === 'record') return file.id;
  return 'task' in file ? file.task : undefined;
}

function roleByPlace([folder = '', ...rest]: string[], key: string): FileRole {
  if (rest.length === 0) return roleAtTop(fold(folder));
  if (fold(folder) === 'tasks') return roleInTasks(rest, key);
  const stem = markdownStem(rest.at(-1) ?? '');
  if (stem === undefined || rest.some((part) => part.startsWith('.'))) return IGNORED;
  return roleInFolder(fold(folder), stem, key);
}

function withoutConflictMark(key: string): string {
  // iCloud's "a 2.md" is an ordinary name too, so it counts only where the rest of the name is fixed or has an id.
  return key.replace(CONFLICT_MARK, '').replace(/(\/task|\/D\d+(?:-[^/ ]*)?) \d(\.md)$/, '$1$2');
}

function markdownStem(name: string): string | undefined {
  return /^(.+)\.md$/i.exec(name)?.[1];
}

function roleAtTop(name: string): FileRole {
  if (name === 'config.yaml' || name === 'config.yml') return { role: 'config' };
  if (name === 'vision.md') return { role: 'vision' };
  if (/^tidy\..+\.md$/.test(name)) return { role: 'tidy' };
  if (/^dismissed\..+\.md$/.test(name)) return { role: 'dismissed' };
  return /^vocabulary(?:\..+)?\.md$/.test(name) ? { role: 'vocabulary' } : IGNORED;
}

function roleInFolder(folder: string, stem: string, key: string): FileRole {
  if (folder === 'hosts') {
    return stem.endsWith('.now')
      ? { role: 'now', host: stem.slice(0, -'.now'.length) }
      : { role: 'claims', host: stem };
  }
  if (folder === 'topics') return { role: 'record', kind: 'topic', id: qualify(topicName(stem), scopeOf(key)) };
  if (folder !== 'decisions' || fold(stem) === 'readme') return IGNORED;
  const id = normaliseId(/^D\d+(?=$|[-_ .])/i.exec(stem)?.[0] ?? stem);
  return { role: 'record', kind: 'decision', id: qualify(id, scopeOf(key)) };
}

function roleInTasks(parts: string[], key: string): FileRole {
  const filesAt = parts.indexOf('files');
  const isAttachment = filesAt > 0 && filesAt < parts.length - 1;
  const folders = parts.slice(0, isAttachment ? filesAt : -1);
  const name = fold(parts.at(-1) ?? '');
  const stray: FileRole = name.endsWith('.md') && !name.startsWith('.') ? { role: 'stray' } : IGNORED;
  if (!isTaskId(folders.join('.'))) return stray;
  const task = qualify(normaliseId(folders.join('.')), scopeOf(key));
  if (isAttachment) return { role: 'attachment', task, name: parts.slice(filesAt + 1).join('/') };
  if (name === 'task.md') return { role: 'record', kind: 'task', id: task };
  const host = /^log\.(.+)\.md$/.exec(name)?.[1];
  return host === undefined ? stray : { role: 'log', task, host };
}

/** Where a new task goes, inside its store: `T7.1` gives `tasks/T7/1`. */
export function taskFolder(id: string): string {
  return `tasks/${bare(id).replaceAll('.', '/')}`;
}

/** The key of the folder that holds the file with this key. */
export function folderOf(key: string): string {
  return key.slice(0, key.lastIndexOf('/'));
}
