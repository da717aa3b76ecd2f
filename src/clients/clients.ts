import { accessSync, constants, existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { StoreError } from '../model/errors.ts';
import { isFolder, type Place } from '../store/place.ts';
import { claude } from './claude.ts';
import { type Client, LEVELS } from './client.ts';
import { codex } from './codex.ts';
import { gemini } from './gemini.ts';
import { opencode } from './opencode.ts';

/** In the order that setup takes them: those that need AGENTS.md come before Claude Code, which can import it. */
export const CLIENTS: readonly Client[] = [codex, opencode, claude, gemini];
export const CLIENT_NAMES = CLIENTS.map((client) => client.name);

export function getClient(name: string): Client {
  const client = CLIENTS.find((each) => each.name === name);
  if (client) return client;
  throw new StoreError(
    'usage',
    `"${name}" is not one of ${CLIENT_NAMES.join(', ')}.`,
    'Run `ctxstore setup`, and the client will call it.',
  );
}

/** The clients that are installed, or that have files in this project or the user's home. None is run. */
export function clientsInUse(place: Place): Client[] {
  return CLIENTS.filter(
    (client) =>
      isOnPath(place, client.name) ||
      LEVELS.some((level) => isFolder(client.folder(place, level))) ||
      client.projectFiles.some((name) => existsSync(join(place.checkout, name))),
  );
}

export function isOnPath(place: Place, program: string): boolean {
  // npx and npm scripts add such folders for one command, and a client started later will not have them.
  const folders = (place.env.PATH ?? '').split(delimiter).filter((folder) => !folder.endsWith('node_modules/.bin'));
  return folders.some((folder) => folder !== '' && isProgram(join(folder, program)));
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return !isFolder(path);
  } catch {
    return false;
  }
}
