import { posix } from 'node:path';
import { bare, normaliseId } from '../model/ids.ts';
import { findOwnerId, folderOf, taskFolder } from '../model/layout.ts';
import { editRecord } from './editing.ts';
import { fileAt, findLeadingId, findRelativeLinks, findWikiLinks } from './links.ts';
import { proseOf, replaceSpans } from './prose.ts';
import { withoutComment } from './values.ts';

const REFERENCE_KEYS = new Set(['depends_on', 'supersedes', 'superseded_by', 'refines', 'from', 'refs']);
// In `refs`, what follows ": " is a uid, which may look like an id.
const ID = /(?<![\w.:/-]|: ["']?)(?:global:)?(?:T\d+(?:\.[A-Z0-9]+)*|D\d+)(?!\w)/gi;
const PATH_OR_ID = new RegExp(String.raw`(?<=\[\[)(?:decisions|tasks)/[^[\]|#\n]+|${ID.source}`, 'gi');
const TASK_FOLDER = /^tasks\/.*?(?=\/files(?:\/|$)|\/[^/]*\.md$|\/?$)/i;
const DECISION_NUMBER = /(?<=\/)D\d+(?=[^/]*$)/i;

type Renames = ReadonlyMap<string, string>;

/**
 * Renames ids in the reference keys, in `refs` and in links, all at once, so that two may swap. Ids are as the file
 * writes them, and whole: renaming T8 leaves T8.1 alone. `formerly` is history, and stays. Relative links start from
 * the file at `key`.
 */
export function renameReferences(key: string, text: string, renames: Renames): string {
  const renamed = (found: string): string =>
    found.includes('/') ? renamedName(found, renames) : (renames.get(normaliseId(found)) ?? found);
  const renameLine = (line: string): string => {
    const value = withoutComment(line, false);
    return line.replace(value, () => value.replace(PATH_OR_ID, renamed));
  };
  return editRecord(text, ({ text: whole, block, bodyStart, entries, body }) => {
    const offset = block?.start ?? 0;
    const values = entries
      .filter(({ name }) => REFERENCE_KEYS.has(name))
      .map(({ start, end, head }) => ({ start: offset + start + head.length, end: offset + end }));
    const head = replaceSpans(whole.slice(0, bodyStart), values, ({ start, end }) =>
      whole.slice(start, end).split('\n').map(renameLine).join('\n'),
    );
    const named = replaceSpans(body, findWikiLinks(proseOf(body)), ({ target }) => renamedName(target, renames));
    const links = findRelativeLinks(proseOf(named));
    return head + replaceSpans(named, links, ({ target }) => renamedRelativePath(key, target, renames));
  });
}

/** `D12-slug`, or a path from the store's top as Obsidian writes it, with or without `.md`. */
function renamedName(target: string, renames: Renames): string {
  const id = findLeadingId(target);
  if (id !== undefined) return (renames.get(normaliseId(id)) ?? id) + target.slice(id.length);
  if (/\.md$/i.test(target)) return findNewPath(target, renames) ?? target;
  return findNewPath(`${target}.md`, renames)?.slice(0, -'.md'.length) ?? target;
}

function renamedRelativePath(key: string, target: string, renames: Renames): string {
  const folder = folderOf(bare(key));
  const path = findNewPath(posix.join(folder, target), renames);
  if (path === undefined) return target;
  return (posix.relative(`/${folder}`, `/${path}`) || '.') + (path.endsWith('/') ? '/' : '');
}

/** Where a record's file, or a task's log or attachment, lies once its id has changed. */
function findNewPath(path: string, renames: Renames): string | undefined {
  const id = renames.get(findOwnerId(fileAt(path)) ?? '');
  if (id === undefined) return undefined;
  return TASK_FOLDER.test(path) ? path.replace(TASK_FOLDER, taskFolder(id)) : path.replace(DECISION_NUMBER, id);
}
