import { bare, qualify, scopeOf } from '../../model/ids.ts';
import { isTemporaryName, LOCAL_FOLDER, roleOf } from '../../model/layout.ts';

/** A folder has a key like a file's. These are the keys of the two stores' own folders. */
export const ROOT_KEYS = ['', qualify('', 'global')] as const;

/** A store is read and cached in two parts, because a hook before a tool call needs only the first. */
export const PARTS = ['triggers', 'work'] as const;
export type Part = (typeof PARTS)[number];

export function isRootKey(key: string): boolean {
  return key === ROOT_KEYS[0] || key === ROOT_KEYS[1];
}

export function childKey(folder: string, name: string): string {
  return isRootKey(folder) ? folder + name : `${folder}/${name}`;
}

export function partOf(key: string): Part {
  return /^(?:tasks|hosts)(?:\/|$)/i.test(bare(key)) ? 'work' : 'triggers';
}

/** Whether this entry of a folder can be, or hold, a file with a role. */
export function isWorthReading(folder: string, name: string): boolean {
  if (['', '.', '..', LOCAL_FOLDER].includes(name) || isTemporaryName(name)) return false;
  if (!isRootKey(folder)) return true;
  return scopeOf(name) === 'project' && [name, `${name}/a.md`].some((key) => roleOf(key).role !== 'ignored');
}
