import { followLinks } from '../fs/disk.ts';
import { StoreError } from '../model/errors.ts';
import type { Place } from '../store/place.ts';
import { type Client, LEVELS, type Level, userHome } from './client.ts';
import { CLIENTS, isOnPath } from './clients.ts';
import { ensureBlock, filesWithBlock, removeBlock, removeBridge } from './instructions/placement.ts';
import { PendingFiles } from './pending-files.ts';
import { wiringOf } from './settings/wiring.ts';

export const NOT_ON_PATH =
  '`ctxstore` is not on PATH, so no client can start it. Run `npm install --global --install-links .` in its clone.';

export const WIRED_TWICE =
  'set up both for the user and in this project, so the block is paid for twice and the hooks may run twice. ' +
  '`ctxstore setup CLIENT --remove`, with or without --user, drops one.';

/** In the home folder, `.claude/settings.json` and its like are the user's own files, so it has no project level. */
export function levelsOf(place: Place): readonly Level[] {
  return followLinks(place.checkout) === followLinks(userHome(place)) ? ['user'] : LEVELS;
}

export function checkProject(place: Place): void {
  if (levelsOf(place).includes('project')) return;
  throw new StoreError(
    'refused',
    `The project here is your home folder, ${place.checkout}, where a client's settings hold for every project.`,
    'Add --user if you mean that. Otherwise name the project with --root.',
  );
}

export function planSetup(place: Place, pending: PendingFiles, clients: readonly Client[], level: Level): void {
  for (const client of clients) {
    const { server, hooks } = wiringOf(place, pending, client, level);
    server.wire();
    hooks.wire();
    ensureBlock(place, pending, client, level);
  }
}

/** A block stays for as long as a client that is still wired loads it. */
export function planRemoval(place: Place, pending: PendingFiles, clients: readonly Client[], level: Level): void {
  const blocksOf = (client: Client): string[] =>
    filesWithBlock(place, pending, client, level).map((path) => pending.targetOf(path));
  const others = CLIENTS.filter((each) => !clients.includes(each));
  const kept = wiredAt(place, others, level).flatMap((client) => {
    try {
      return blocksOf(client);
    } catch {
      // Another client's broken instruction file is not what was asked about.
      return [];
    }
  });
  for (const client of clients) {
    for (const setting of Object.values(wiringOf(place, pending, client, level))) setting.unwire();
  }
  for (const path of new Set(clients.flatMap(blocksOf))) if (!kept.includes(path)) removeBlock(pending, path);
  if (level === 'project') for (const client of clients) removeBridge(place, pending, client);
}

/** Those of the clients whose server or hooks are registered at this level, as the files are on disk. */
export function wiredAt(place: Place, clients: readonly Client[], level: Level): Client[] {
  const wired: Client[] = [];
  for (const client of levelsOf(place).includes(level) ? clients : []) {
    try {
      const { server, hooks } = wiringOf(place, new PendingFiles(), client, level);
      if (server.isWired() || hooks.isWired()) wired.push(client);
    } catch {
      // A client that cannot read its own settings is not wired.
    }
  }
  return wired;
}

export function stepsLeft(place: Place, clients: readonly Client[], level: Level): string[] {
  const trust = clients.map((client) => `${client.label}: ${client.stepsAfterSetup[level]}`);
  const subfolders = clients.flatMap((client) => findSubfolderNote(place, client, level) ?? []);
  return [...(isOnPath(place, 'ctxstore') ? [] : [NOT_ON_PATH]), ...trust, ...subfolders];
}

export function findSubfolderNote(place: Place, client: Client, level: Level): string | undefined {
  const hooks = client.hooks(place, level);
  if (hooks.format !== 'json' || !hooks.isRootOnly) return undefined;
  return (
    `Started in a subfolder, ${client.label} runs no hooks, so NO GUARD HOLDS there. ` +
    `Start it in the project's root, or use \`ctxstore setup ${client.name} --user\` instead.`
  );
}
