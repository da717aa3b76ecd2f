// The Mutagen project that `init` writes, and what would keep it from syncing a store.
import { lstatSync, readdirSync, readlinkSync } from 'node:fs';
import { dirname, isAbsolute, join, relative } from 'node:path';
import { appendLines } from '../../fs/append.ts';
import { exists, findBytes, followLinks, quietly } from '../../fs/disk.ts';
import { StoreError } from '../../model/errors.ts';
import { LOCAL_FOLDER, MUTAGEN_FILE, STORE_FOLDER } from '../../model/layout.ts';
import type { Problem } from '../../model/problems.ts';
import { isInside, type Place, storeFolder, upwardFrom } from '../place.ts';

/** `[user@]host[:port]:path`, as Mutagen spells an SSH endpoint. */
const REMOTE = /^(?!-)[^\s:/]+(?::\d+)?:(?!\/\/)[^\p{Cc}]+$/u;
const IGNORED = [`/${LOCAL_FOLDER}/`, '*.tmp', '*~', '.*.sw?', '.#*', '.DS_Store'];

export const LOCK_FILE = `${MUTAGEN_FILE}.lock`;

/** A Mutagen project that syncs the store alone. `remote` is the project's root on the other machine, or its store. */
export function mutagenProject(remote: string): string {
  if (!REMOTE.test(remote)) {
    const next = "Give the project's root on the other machine, as in `--mutagen me@vps:~/blog`.";
    throw new StoreError('usage', `${JSON.stringify(remote)} is not of the form HOST:PATH.`, next);
  }
  const root = remote.replace(/\/+$/, '');
  const beta =
    root.endsWith(`/${STORE_FOLDER}`) || root.endsWith(`:${STORE_FOLDER}`) ? root : `${root}/${STORE_FOLDER}`;
  return `sync:
  workgraph:
    alpha: "./${STORE_FOLDER}"
    beta: ${JSON.stringify(beta)}
    mode: "two-way-safe"
    ignore:
      vcs: true
      paths: [${IGNORED.map((pattern) => JSON.stringify(pattern)).join(', ')}]
    # Mutagen's own modes, 0600 and 0700, would hide the files from every other user.
    permissions:
      defaultFileMode: "0644"
      defaultDirectoryMode: "0755"
    # On Linux, Mutagen otherwise looks for changes every 10 seconds.
    configurationBeta:
      watch:
        pollingInterval: 2
`;
}

/** The lock names a session of this machine. Committed, it makes `mutagen project start` refuse in every clone. */
export function ignoreMutagenLock(place: Place): void {
  if (!isLockIgnored(place)) appendLines(join(place.root, '.gitignore'), `/${LOCK_FILE}`);
}

/** What Mutagen will not sync, or what git should not see. It lists the whole store. */
export function findMutagenSetupProblems(place: Place): Problem[] {
  if (!exists(join(place.root, MUTAGEN_FILE))) return [];
  const store = storeFolder(place, 'project');
  if (quietly(() => lstatSync(store).isSymbolicLink())) {
    const message = `It is a symbolic link, and Mutagen does not follow one. Name ${followLinks(store)} in ${MUTAGEN_FILE} instead.`;
    const isNamed = findBytes(join(place.root, MUTAGEN_FILE))?.includes(followLinks(store));
    return isNamed ? [] : [warning(STORE_FOLDER, 'mutagen-link', message)];
  }
  const problems = (quietly(() => linksLeaving(store)) ?? []).map((key) =>
    warning(
      key,
      'mutagen-link',
      'Mutagen syncs only relative links that stay inside the store, so this exists on this host alone. Put a copy in its place.',
    ),
  );
  const isInGit = upwardFrom(place.root).some((folder) => exists(join(folder, '.git')));
  if (!isInGit || isLockIgnored(place)) return problems;
  const message = `Committed, it stops the sync of every clone. Add /${LOCK_FILE} to .gitignore, and run \`git rm --cached --ignore-unmatch ${LOCK_FILE}\`.`;
  return [...problems, warning(`../${LOCK_FILE}`, 'mutagen-lock', message)];
}

function linksLeaving(store: string): string[] {
  return readdirSync(store, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isSymbolicLink())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => isAbsolute(readlinkSync(path)) || !isInside(store, join(dirname(path), readlinkSync(path))))
    .map((path) => relative(store, path));
}

function isLockIgnored(place: Place): boolean {
  const rules = upwardFrom(place.root).flatMap((folder) => [
    join(folder, '.gitignore'),
    join(folder, '.git/info/exclude'),
  ]);
  return rules.some((path) =>
    /^\/?(?:\*|mutagen\.yml)\.lock\s*$/m.test(quietly(() => findBytes(path)?.toString()) ?? ''),
  );
}

export function warning(key: string, code: string, message: string): Problem {
  return { key, severity: 'warning', code, message };
}
