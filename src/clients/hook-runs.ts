// Settings do not show whether hooks run: a client may skip them until they are approved, or not load them at all.
// So hooks leave the time of their last run in the user's folder.
import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { hashName } from '../fs/hash.ts';
import type { Place } from '../store/place.ts';
import type { Client } from './client.ts';

export function recordHookRun(place: Place, client: Client): void {
  try {
    const path = pathOf(place, client);
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(path, `${place.checkout}\n`);
  } catch {
    // The agent is then told to use the tools, which does no harm.
  }
}

/** When one of this client's hooks last ran in this checkout, in milliseconds. */
export function findLastHookRun(place: Place, client: Client): number | undefined {
  try {
    return statSync(pathOf(place, client)).mtimeMs;
  } catch {
    return undefined;
  }
}

function pathOf(place: Place, client: Client): string {
  return join(place.home, 'hook-runs', `${client.name}-${hashName(place.checkout)}`);
}
