import { accessSync, constants, existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { isFolder, type Place } from '../store/place.ts';
import { CLIENTS, type Client, configFolder, LEVELS } from './clients.ts';

/** AGENTS.md is not among these: it says nothing of which client reads it. */
const PROJECT_FILES: Record<Client, readonly string[]> = {
  claude: ['CLAUDE.md', '.mcp.json'],
  codex: [],
  gemini: ['GEMINI.md'],
  opencode: ['opencode.json', 'opencode.jsonc'],
};

/** The clients that are installed, or that have files in this project or the user's home. None is run. */
export function clientsInUse(place: Place): Client[] {
  return CLIENTS.filter(
    (client) =>
      isOnPath(place, client) ||
      LEVELS.some((level) => isFolder(configFolder(place, client, level))) ||
      PROJECT_FILES[client].some((name) => existsSync(join(place.checkout, name))),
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
