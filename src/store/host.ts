import { linkSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { dirname, join } from 'node:path';
import { quietly } from '../fs/disk.ts';
import { StoreError } from '../model/errors.ts';
import { fold } from '../model/ids.ts';
import type { Place } from './place.ts';

/** It becomes part of file names, where a dot would be taken for `.now`. */
const HOST_NAME = /^[\p{L}\p{N}][\p{L}\p{N}_-]{0,62}$/u;

const hostFile = (place: Place): string => join(place.home, 'host');
/** Holds the name that a person chose, which tells `db-2024` from a hostname with a random suffix. */
const chosenFile = (place: Place): string => join(place.home, 'host-chosen');

/**
 * This host's name. The first use saves the hostname with a random suffix, because two machines can share a hostname,
 * and a Mac's changes with the network.
 */
export function hostName(place: Place): string {
  const saved = findSavedName(place);
  if (saved) return saved;
  const suffix = Math.floor(Math.random() * 0x10000)
    .toString(16)
    .padStart(4, '0');
  // A link fails where a rival process saved its name first, and then both use that one.
  quietly(() => publish(hostFile(place), `${machineName()}-${suffix}`, linkSync));
  // With a user's folder that cannot be written, the plain hostname is the only name that stays the same.
  return findSavedName(place) ?? machineName();
}

/** The names that `hosts:` may use for this machine: nobody should have to type the random suffix. */
export function namesOfThisHost(place: Place): string[] {
  const name = hostName(place);
  const stem = withoutSuffix(name);
  if (stem === name) return [name];
  const isChosen = Boolean(place.env.CTXSTORE_HOST) || readLine(chosenFile(place)) === name;
  return isChosen && stem !== machineName() ? [name] : [name, stem];
}

export function withoutSuffix(name: string): string {
  return name.replace(/-[0-9a-f]{4}$/, '');
}

/** The system's hostname as it was when this was first asked. It does not change with the network, or with `--host`. */
export function machineId(place: Place): string {
  const path = join(place.home, 'machine');
  if (!readLine(path)) quietly(() => publish(path, hostname(), linkSync));
  return readLine(path) || hostname();
}

export function saveHostName(place: Place, typed: string): string {
  const name = fold(typed.trim());
  if (!HOST_NAME.test(name)) {
    throw new StoreError('usage', `"${typed}" cannot be a host's name.`, 'Use letters, digits, - and _, as in "vps".');
  }
  for (const path of [chosenFile(place), hostFile(place)]) publish(path, name, renameSync);
  return name;
}

function findSavedName(place: Place): string | undefined {
  return asFileName(place.env.CTXSTORE_HOST || readLine(hostFile(place))) || undefined;
}

function readLine(path: string): string {
  return quietly(() => readFileSync(path, 'utf8').trim()) ?? '';
}

function machineName(): string {
  return asFileName(hostname().split('.')[0] ?? '') || 'host';
}

function asFileName(text: string): string {
  return fold(text.trim())
    .replace(/[^\p{L}\p{N}_-]+/gu, '-')
    .replace(/^-+/, '')
    .slice(0, 63);
}

function publish(path: string, name: string, move: (from: string, to: string) => void): void {
  const temporary = `${path}.${process.pid}.tmp`;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  try {
    writeFileSync(temporary, `${name}\n`, { flush: true });
    move(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
}
