import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { createExclusively } from '../../fs/atomic.ts';
import { findBytes } from '../../fs/disk.ts';
import { StoreError } from '../../model/errors.ts';
import { fold } from '../../model/ids.ts';
import { MUTAGEN_FILE, STORE_FOLDER } from '../../model/layout.ts';
import { hostsGivenFor, syncedCopyFolder } from '../../store/links.ts';
import type { Place } from '../../store/place.ts';
import { mutagenProject } from '../../store/sync/mutagen.ts';
import type { Session } from '../session.ts';
import { addLink, readLinkName } from './link.ts';

const USER_FOLDER = /[:/]\.ctxstore(?:\/\.workgraph)?\/*$/;
const ENDPOINT = /^((?:[^@:]+@)?([^:]+)(?::\d+)?):/;

/** A sync of another machine's host-wide store to this one. */
export interface HostWideSync {
  readonly name: string;
  /** That machine, as ssh is given it. */
  readonly host: string;
  /** The text of the Mutagen project. */
  readonly project: string;
  /** True if the remote path was that machine's user folder, and so is no project's root. */
  readonly isAlone: boolean;
}

/** Checks what `init` was given, and writes nothing. */
export function planHostWideSync(
  place: Place,
  remote: string | undefined,
  typedName: string | undefined,
): HostWideSync | undefined {
  const isAlone = USER_FOLDER.test(remote ?? '');
  if (typedName === undefined && !isAlone) return undefined;
  if (remote === undefined)
    throw new StoreError(
      'usage',
      '--link needs --mutagen.',
      'For a store on this machine, run `ctxstore link NAME PATH`.',
    );
  const [, endpoint, host = ''] = ENDPOINT.exec(remote) ?? [];
  const project = mutagenProject(isAlone || !endpoint ? remote : `${endpoint}:~/.ctxstore`);
  // An address such as 203.0.113.7 has no word to take a name from.
  const name = readLinkName(typedName ?? /^\p{L}[^.]*/u.exec(host)?.[0] ?? 'server');
  const file = join(syncedCopyFolder(place, name), MUTAGEN_FILE);
  const remoteIn = (text: string): string | undefined => /^\s*beta: *(.*)/m.exec(text)?.[1];
  const earlier = remoteIn(findBytes(file)?.toString() ?? project);
  if (earlier !== remoteIn(project)) {
    const next = `Choose another name with --link, or share that copy: \`ctxstore link ${name} ${syncedCopyFolder(place, name)} --host ${host}\`.`;
    throw new StoreError('refused', `${file} syncs "${name}" with ${earlier} already, so nothing was written.`, next);
  }
  return { name, host: fold(host), project, isAlone };
}

/** The copy has a Mutagen project of its own: several projects link it, and two sessions must not share a folder. */
export async function linkHostWideStore(
  session: Session,
  { name, host, project }: HostWideSync,
): Promise<{ name: string; mutagen: string }> {
  const folder = syncedCopyFolder(session.place, name);
  const mutagen = join(folder, MUTAGEN_FILE);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  createExclusively(mutagen, project);
  // Mutagen makes the store's folder. Until then the link is reported as missing, with the command that starts the sync.
  const path = join(folder, STORE_FOLDER);
  await addLink(session, name, { path, hosts: [host, ...hostsGivenFor(session.place, path)] });
  return { name, mutagen };
}
