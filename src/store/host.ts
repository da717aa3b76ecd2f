import { linkSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { StoreError } from '../model/errors.ts';
import { fold } from '../model/ids.ts';
import type { Place } from './place.ts';

/** It becomes part of file names, where a dot would be taken for `.now`. */
const HOST_NAME = /^[\p{L}\p{N}][\p{L}\p{N}_-]{0,62}$/u;

const hostFile = (place: Place): string => join(place.home, 'host');

/** This host's name, for reading. Before the first write it is the plain hostname, and nothing is saved. */
export function hostName(place: Place): string {
  return findChosenName(place) ?? machineName();
}

/** This host's name, for writing: two machines can share a hostname, so the first use saves it with a random suffix. */
export function ensureHostName(place: Place): string {
  const chosen = findChosenName(place);
  if (chosen) return chosen;
  // Loading it costs a hook several milliseconds, and no hook comes here.
  const { randomBytes } = process.getBuiltinModule('node:crypto');
  try {
    // A link fails where a rival process saved its name first, and then both use that one.
    publish(place, `${machineName()}-${randomBytes(2).toString('hex')}`, linkSync);
  } catch {
    // With a user's folder that cannot be written, the plain hostname is the only name that stays the same.
  }
  return hostName(place);
}

/** The names that `hosts:` may use for this machine: nobody should have to type the random suffix. */
export function namesOfThisHost(place: Place): string[] {
  const name = hostName(place);
  return name.replace(/-[0-9a-f]{4}$/, '') === machineName() ? [name, machineName()] : [name];
}

export function saveHostName(place: Place, typed: string): string {
  const name = fold(typed.trim());
  if (!HOST_NAME.test(name)) {
    throw new StoreError('usage', `"${typed}" cannot be a host's name.`, 'Use letters, digits, - and _, as in "vps".');
  }
  publish(place, name, renameSync);
  return name;
}

function findChosenName(place: Place): string | undefined {
  try {
    return asFileName(place.env.CTXSTORE_HOST || readFileSync(hostFile(place), 'utf8')) || undefined;
  } catch {
    return undefined;
  }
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

function publish(place: Place, name: string, move: (from: string, to: string) => void): void {
  const temporary = `${hostFile(place)}.${process.pid}.tmp`;
  mkdirSync(place.home, { recursive: true, mode: 0o700 });
  try {
    writeFileSync(temporary, `${name}\n`, { flush: true });
    move(temporary, hostFile(place));
  } finally {
    rmSync(temporary, { force: true });
  }
}
