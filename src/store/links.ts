import { mkdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { writeAtomically } from '../fs/atomic.ts';
import { findBytes, followLinks, namesIn, quietly } from '../fs/disk.ts';
import { StoreError } from '../model/errors.ts';
import { fold, isLinked, type Scope } from '../model/ids.ts';
import { asObject } from '../model/json.ts';
import { MUTAGEN_FILE, roleOf, STORE_FOLDER } from '../model/layout.ts';
import type { Problem } from '../model/problems.ts';
import type { WorkRecord } from '../model/records.ts';
import { hostName, namesOfThisHost, withoutSuffix } from './host.ts';
import { isFolder, type LinkTarget, type Place, storeFolder } from './place.ts';
import { stateFolder } from './state-folder.ts';

/** A name from `links` in config.yaml, and what it leads to on this machine. */
export interface LinkedStore {
  readonly name: string;
  readonly target?: LinkTarget | undefined;
  /** `host-wide`: the config is shared with a server, and this is that server, which reads the store as `global`. */
  readonly state: 'read' | 'missing' | 'host-wide';
}

/** Not in the project's state folder, which people delete as a cache. */
function targetsFile(place: Place): string {
  return join(place.home, 'links', `${basename(stateFolder(place, 'project'))}.json`);
}

function readTargets(file: string): Map<string, LinkTarget> {
  const saved = Object.entries(asObject(quietly(() => findBytes(file)?.toString())));
  return new Map(
    saved.flatMap(([name, value]) => {
      const { path, hosts } = asObject(value);
      return typeof path === 'string'
        ? [[name, { path, hosts: Array.isArray(hosts) ? hosts.map(String) : undefined }]]
        : [];
    }),
  );
}

/** Saves where a name leads on this machine, for this project. No target forgets it. */
export function saveLinkTarget(place: Place, name: string, target: LinkTarget | undefined): void {
  const targets = { ...Object.fromEntries(readTargets(targetsFile(place))), [name]: target };
  mkdirSync(place.home, { recursive: true, mode: 0o700 });
  writeAtomically(targetsFile(place), `${JSON.stringify(targets, undefined, 2)}\n`);
}

/** The hosts that any project on this machine has given for this store, even a project that has moved since. */
export function hostsGivenFor(place: Place, store: string): string[] {
  const folder = dirname(targetsFile(place));
  return (quietly(() => namesIn(folder)) ?? [])
    .flatMap((name) => [...readTargets(join(folder, name)).values()])
    .flatMap(({ path, hosts = [] }) => (isSameFolder(path, store) ? hosts : []));
}

export function readLinks(place: Place, names: readonly string[]): LinkedStore[] {
  const targets = readTargets(targetsFile(place));
  return names.map((name) => {
    const saved = targets.get(name);
    const target = saved?.hosts ? { ...saved, ownNames: writersOf(place, saved.path) } : saved;
    const isHostWide = target
      ? isSameFolder(target.path, storeFolder(place, 'global'))
      : namesOfThisHost(place).includes(name);
    return { name, target, state: isHostWide ? 'host-wide' : target && isFolder(target.path) ? 'read' : 'missing' };
  });
}

/** The other hosts that have written to a store. */
function writersOf(place: Place, store: string): string[] {
  const own = hostName(place);
  return (quietly(() => namesIn(join(store, 'hosts'))) ?? []).sort().flatMap((name) => {
    const file = roleOf(`hosts/${name}`);
    const host = file.role === 'claims' && fold(file.host);
    return host && host !== own ? [host, withoutSuffix(host)] : [];
  });
}

export function isSameFolder(a: string, b: string): boolean {
  return (quietly(() => followLinks(a)) ?? a) === (quietly(() => followLinks(b)) ?? b);
}

/** What a machine's host-wide store says is about that machine, whichever of its names a command uses. */
export function limitedToHosts(record: WorkRecord, { hosts, ownNames = [] }: LinkTarget): WorkRecord {
  if (record.kind === 'topic' || !hosts) return record;
  const names = [...hosts, ...ownNames];
  const isAboutIt = record.hosts.length === 0 || record.hosts.some((host) => names.includes(fold(host)));
  return isAboutIt ? { ...record, hosts: [...new Set([...record.hosts, ...hosts])] } : record;
}

/** Holds this machine's copy of another machine's host-wide store, and the Mutagen project that syncs it. */
export function syncedCopyFolder(place: Place, name: string): string {
  return join(place.home, 'synced', name);
}

export function findLinkProblems(links: readonly LinkedStore[]): Problem[] {
  return links
    .filter(({ state }) => state === 'missing')
    .map((link) => {
      const { message, next } = missingLinkError(link);
      return { key: 'config.yaml', severity: 'error', code: 'missing-link', message: `${message} ${next}` };
    });
}

function missingLinkError({ name, target }: LinkedStore): StoreError {
  const cause = target ? `there is no folder ${target.path}` : 'this machine has no path for it';
  const project = target && join(dirname(target.path), MUTAGEN_FILE);
  const sync =
    project && quietly(() => findBytes(project)) ? `Start its sync: \`mutagen project start -f ${project}\`. ` : '';
  return new StoreError(
    'not-found',
    `The linked store "${name}" is missing, so its decisions and guards do not apply: ${cause}.`,
    `${sync}\`ctxstore link ${name} PATH\` says where it is.`,
  );
}

/** For an id that was not found: the cause may be its store. */
export function refuseIfUnread(links: readonly LinkedStore[], id: string): void {
  const link = links.find(({ name }) => fold(id).startsWith(`${name}:`));
  if (link?.state === 'missing') throw missingLinkError(link);
  if (link?.state !== 'host-wide') return;
  const here = `global${id.slice(link.name.length)}`;
  throw new StoreError('not-found', `"${link.name}" is this machine's host-wide store.`, `Use ${here} here.`);
}

export function refuseIfLinked(place: Place, scope: Scope): void {
  if (!isLinked(scope)) return;
  const path = place.links.get(scope)?.path;
  if (path === undefined)
    throw new StoreError('not-found', `No store is linked as "${scope}" here.`, '`ctxstore link` lists the links.');
  const root = basename(path) === STORE_FOLDER ? dirname(path) : path;
  throw new StoreError(
    'refused',
    `"${scope}" is a linked store, which is only read from here. Nothing was written.`,
    `Make the change in its own project: \`ctxstore --root ${root} …\`, with ids that leave out "${scope}:".`,
  );
}
