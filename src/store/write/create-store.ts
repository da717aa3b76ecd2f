import { mkdirSync } from 'node:fs';
import { join, sep } from 'node:path';
import { appendLines } from '../../fs/append.ts';
import { createExclusively } from '../../fs/atomic.ts';
import { findBytes, followLinks, makeFolder, namesIn } from '../../fs/disk.ts';
import { decode } from '../../markdown/encoding.ts';
import { StoreError } from '../../model/errors.ts';
import type { Scope } from '../../model/ids.ts';
import { LOCAL_FOLDER } from '../../model/layout.ts';
import {
  foreignStoreError,
  isFolder,
  isForeignStore,
  lostSharedStoreError,
  type Place,
  storeFolder,
  wasShared,
} from '../place.ts';

const GIT_FILES = {
  '.gitignore': [`/${LOCAL_FOLDER}/`, '/hosts/*.now.md', '*.tmp'],
  '.gitattributes': [
    '/hosts/*.md merge=union',
    '/imports/*.md merge=union',
    '/vocabulary.*.md merge=union',
    'log.*.md merge=union',
  ],
};

/** Makes the store's folder and its rules for git. Run on an existing store, it adds only the rules that are missing. */
export function createStore(place: Place, scope: Scope = 'project'): void {
  const store = storeFolder(place, scope);
  if (scope === 'project') refuseOverLostStore(place);
  if (isForeignStore(store)) throw foreignStoreError(store);
  if (scope === 'global') mkdirSync(place.home, { recursive: true, mode: 0o700 });
  makeFolder(store);
  for (const [name, rules] of Object.entries(GIT_FILES)) {
    const path = insideStore(store, name);
    const present = decode(findBytes(path) ?? new Uint8Array()).text.split(/\s*\n/);
    const missing = rules.filter((rule) => !present.includes(rule));
    if (missing.length > 0) appendLines(path, missing.join('\n'));
  }
}

export function refuseOverLostStore(place: Place): void {
  const isGone = namesIn(storeFolder(place, 'project')).every((name) => name === LOCAL_FOLDER);
  if (isGone && wasShared(place)) throw lostSharedStoreError(place.root);
}

/** The store's folder for what is neither committed nor synced, made if need be. */
export function ensureLocalFolder(store: string): string {
  const folder = insideStore(store, LOCAL_FOLDER);
  // A store made by hand has no .gitignore of its own.
  if (!isFolder(folder)) createExclusively(join(folder, '.gitignore'), '*\n');
  return folder;
}

/** The absolute path of a file that is about to be written. It refuses one that `..` or a link takes out of the store. */
export function insideStore(store: string, relativePath: string): string {
  const path = join(store, relativePath);
  const target = followLinks(path);
  if ((target + sep).startsWith(followLinks(store) + sep)) return path;
  throw new StoreError(
    'refused',
    `${relativePath} leads to ${target}, outside the store, so it was not written.`,
    'Edit that file yourself, or put a copy in place of the link.',
  );
}
