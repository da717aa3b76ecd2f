import type { Place } from '../store/place.ts';
import { CLIENT_LABELS, CLIENTS, type Client, type Level } from './clients.ts';
import { isOnPath } from './detect.ts';
import type { Drafts } from './drafts.ts';
import { ensureBlock, filesWithBlock, removeBlock, removeClaudeBridge } from './instructions/placement.ts';
import { wiringOf } from './settings/wiring.ts';

export const NOT_ON_PATH =
  '`ctxstore` is not on PATH, so no client can start it. Install it globally (`npm link` in a checkout does that).';

/** A file cannot approve itself, and setup never tries: these stay with the person. */
const TRUST_STEPS: Record<Client, Partial<Record<Level, string>>> = {
  claude: { project: 'start it here, trust the folder and approve the ctxstore server.' },
  codex: {
    project:
      'start it here and trust the project, then approve the ctxstore hooks in /hooks. Until then it skips them.',
    user: 'approve the ctxstore hooks in /hooks. Until then it skips them.',
  },
  gemini: {
    project: 'start it here and trust the folder. It warns once about the new hooks.',
    user: 'trust each folder that you work in. In the others it starts no server.',
  },
  opencode: {},
};

export async function planSetup(place: Place, drafts: Drafts, clients: readonly Client[], level: Level): Promise<void> {
  for (const client of clients) {
    const { server, hooks } = await wiringOf(place, drafts, client, level);
    server.wire();
    hooks.wire();
    ensureBlock(place, drafts, client, level);
  }
}

/** A block stays for as long as a client that is still wired loads it. */
export async function planRemoval(
  place: Place,
  drafts: Drafts,
  clients: readonly Client[],
  level: Level,
): Promise<void> {
  const blocksOf = (client: Client): string[] =>
    filesWithBlock(place, drafts, client, level).map((path) => drafts.targetOf(path));
  const kept: string[] = [];
  for (const client of CLIENTS.filter((each) => !clients.includes(each))) {
    try {
      const { server, hooks } = await wiringOf(place, drafts, client, level);
      if (server.isWired() || hooks.isWired()) kept.push(...blocksOf(client));
    } catch {
      // A client that cannot read its own settings is not wired, and is not what was asked about.
    }
  }
  for (const client of clients) {
    for (const part of Object.values(await wiringOf(place, drafts, client, level))) part.unwire();
  }
  for (const path of new Set(clients.flatMap(blocksOf))) if (!kept.includes(path)) removeBlock(drafts, path);
  if (clients.includes('claude') && level === 'project') removeClaudeBridge(place, drafts);
}

export function stepsLeft(place: Place, clients: readonly Client[], level: Level): string[] {
  const trust = clients.map((client) => `${CLIENT_LABELS[client]}: ${TRUST_STEPS[client][level] ?? 'restart it.'}`);
  return isOnPath(place, 'ctxstore') ? trust : [NOT_ON_PATH, ...trust];
}
