// Settings do not show whether hooks run: a client may skip them until they are approved, or not load them at all.
// So hooks leave the time of their last run in the user's folder.
import { accessSync, constants, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { hashName } from '../fs/hash.ts';
import type { Place } from '../store/place.ts';
import type { Client, Level } from './client.ts';
import { CLIENTS } from './clients.ts';

/** A hook runs just before each call of our tools, but the person may take a while to allow the call. */
const MARGIN_MS = 2 * 60 * 1000;

export function recordHookRun(place: Place, client: Client): void {
  try {
    const path = pathOf(place, client);
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(path, `${place.checkout}\n`);
  } catch {
    // The agent is then told to use the tools, which does no harm.
  }
}

/** A client may ask for a new approval after any change to its hooks, so only later runs count. */
export function hasRunSinceSetup(place: Place, client: Client, level: Level): boolean {
  const lastRun = timeOf(pathOf(place, client));
  return lastRun > 0 && lastRun >= timeOf(client.hooks(place, level).path);
}

/** For an agent's briefing: a line if no hook has run since it connected. An unknown program could be any client. */
export function findAgentHookNote(place: Place, mcpName: string | undefined, connectedAt: number): string | undefined {
  const known = CLIENTS.filter((client) => client.mcpName === mcpName);
  const hasRun = (client: Client): boolean => timeOf(pathOf(place, client)) >= connectedAt - MARGIN_MS;
  if ((known.length > 0 ? known : CLIENTS).some(hasRun)) return undefined;
  const advice = known.length > 0 ? ' Tell the user; `ctxstore doctor` says what to do.' : '';
  return `Hooks have not run here, so no guard holds and no decision comes by itself: call get_context before each request, edit and command.${advice}`;
}

/** For a person's briefing: a line if this project's files register hooks that have never run in this checkout. */
export function findPersonHookNote(place: Place): string | undefined {
  const idle = CLIENTS.filter(
    (client) => timeOf(pathOf(place, client)) === 0 && namesUs(client.hooks(place, 'project').path),
  );
  const labels = idle.map((client) => client.label).join(', ');
  return labels ? `Hooks have not run here yet in ${labels}: \`ctxstore doctor\` says what to do.` : undefined;
}

function namesUs(path: string): boolean {
  return timeOf(path) > 0 && readFileSync(path, 'utf8').includes('ctxstore');
}

/** When a file last changed, or 0 if it cannot be read. */
function timeOf(path: string): number {
  try {
    accessSync(path, constants.R_OK);
    const stats = statSync(path);
    return stats.isFile() ? stats.mtimeMs : 0;
  } catch {
    return 0;
  }
}

function pathOf(place: Place, client: Client): string {
  return join(place.home, 'hook-runs', `${client.name}-${hashName(place.checkout)}`);
}
