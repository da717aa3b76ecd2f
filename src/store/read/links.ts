import { lstatSync, readdirSync, realpathSync, type Stats, statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { systemCode } from '../../model/errors.ts';
import { bare, scopeOf } from '../../model/ids.ts';
import { roleOf } from '../../model/layout.ts';
import { isInside, type Place, pathOf, storeFolder } from '../place.ts';
import { Fault } from './fault.ts';

/** Folders that link to one another multiply with each level, even without a loop. */
const MAX_LINKED_FOLDERS = 2;

/** What is at this path, without following a link. Nothing if there is nothing. */
export function findStats(path: string): Stats | undefined {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    // Node lists bytes that are not UTF-8 as U+FFFD, and then finds nothing under that name.
    if (stats || !path.includes('\ufffd') || !readdirSync(dirname(path)).includes(basename(path))) return stats;
    throw new Fault('bad-name', 'This name is not UTF-8, so it cannot be read.', 'Rename it.');
  } catch (error) {
    if (['ENOTDIR', 'ENOENT'].includes(systemCode(error) ?? '')) return undefined;
    throw error;
  }
}

/** What a link leads to. `linksAbove` counts the linked folders on the way to it. */
export function followLink(place: Place, key: string, linksAbove: number): Stats {
  const path = pathOf(place, key);
  const stats = statLink(path);
  if (!stats.isDirectory() || bare(key) === '') return stats;
  if (linksAbove >= MAX_LINKED_FOLDERS) {
    throw new Fault('link-loop', 'This link lies in folders that are links themselves.', 'Link its folder directly.');
  }
  const target = realpathSync.native(path);
  let above = path;
  for (const _ of bare(key).split('/')) {
    above = dirname(above);
    if (isInside(target, realpathSync.native(above))) {
      throw new Fault('link-loop', 'This link leads to a folder that holds it, so it is not followed.', 'Remove it.');
    }
  }
  return stats;
}

/** People link shared records in. An attachment can be any file at all, so a link must not make one of a private key. */
export function refuseOutsideAttachment(place: Place, key: string, isFolder: boolean): void {
  if (roleOf(isFolder ? `${key}/a` : key).role !== 'attachment') return;
  const store = realpathSync.native(storeFolder(place, scopeOf(key)));
  if (isInside(store, realpathSync.native(pathOf(place, key)))) return;
  throw new Fault(
    'link-outside',
    'A link leads this attachment outside the store, so it is not read.',
    'Copy it in, or name it in the task\'s "sources".',
  );
}

function statLink(path: string): Stats {
  try {
    return statSync(path);
  } catch (error) {
    if (!['ENOENT', 'ENOTDIR', 'ELOOP'].includes(systemCode(error) ?? '')) throw error;
    throw new Fault('broken-link', 'This link leads to nothing.', 'Point it at a file, or remove it.');
  }
}
