import { existsSync } from 'node:fs';
import { z } from 'zod';
import { headed } from '../../answers/lines.ts';
import type { Client, Level } from '../../clients/client.ts';
import { CLIENT_NAMES, CLIENTS, clientsInUse, getClient } from '../../clients/clients.ts';
import { changeLines, type FileChange, PendingFiles } from '../../clients/pending-files.ts';
import { settingsPath } from '../../inference/settings.ts';
import { StoreError } from '../../model/errors.ts';
import { STORE_FOLDER } from '../../model/layout.ts';
import { renameHost } from '../../store/sync/rename-host.ts';
import { createStore } from '../../store/write/create-store.ts';
import { defineOperation } from '../operation.ts';
import { flag, text } from '../schema.ts';
import type { Session } from '../session.ts';

/** By the level that was removed. */
const STILL_WIRED: Record<Level, string> = {
  project: 'still set up for this user. Add --user to remove that.',
  user: 'still set up in this project. Leave --user out to remove that.',
};

const MODEL_OFFER =
  'Optional: `ctxstore model install` adds search by meaning. It downloads a model of 124 MB and its runtime, and keeps 200 MB on disk.';

export const setup = defineOperation({
  name: 'setup',
  effect: 'write',
  store: 'optional',
  input: z.object({
    client: z.array(z.enum(CLIENT_NAMES)).optional().describe('By default, every client that is in use here'),
    user: flag('For every project of this user, instead of this project'),
    remove: flag('Take out what setup put in. The store stays'),
    dry_run: flag('List the changes without making them'),
    host: text("Name this machine, for decisions' `hosts`"),
  }),
  commands: [
    {
      name: 'setup',
      summary: 'Register the server and the hooks with Claude Code, Codex, Gemini CLI or opencode',
      positional: ['client...?'],
      examples: ['setup', 'setup claude gemini', 'setup codex --user --host vps', 'setup claude --remove --dry-run'],
    },
  ],
  async run({ client: wanted = [], user, remove = false, dry_run: dryRun = false, host }, session) {
    const { checkProject, planRemoval, planSetup, stepsLeft, wiredAt, WIRED_TWICE } = await import(
      '../../clients/setup.ts'
    );
    const { place } = session;
    const level: Level = user ? 'user' : 'project';
    if (level === 'project') checkProject(place);
    const clients = wanted.length > 0 ? [...new Set(wanted)].map(getClient) : remove ? [...CLIENTS] : detect(session);
    const pending = new PendingFiles();
    (remove ? planRemoval : planSetup)(place, pending, clients, level);
    const named = host === undefined || dryRun ? undefined : renameHost(place, host);
    const needsStore = level === 'project' && !remove && !place.hasStore;
    if (needsStore && !dryRun) createStore(place);
    const store: FileChange[] = needsStore ? [{ path: `${STORE_FOLDER}/`, change: 'created' }] : [];
    const files = [...store, ...pending.save(place, dryRun)];
    const elsewhere = wiredAt(place, clients, user ? 'project' : 'user');
    if (elsewhere.length > 0) session.warn(`${labelsOf(elsewhere)}: ${remove ? STILL_WIRED[level] : WIRED_TWICE}`);
    const steps = remove ? [] : stepsLeft(place, clients, level);
    return { clients: clients.map((client) => client.name), level, removed: remove, dryRun, files, host: named, steps };
  },
  render({ clients, level, removed, dryRun, files, host, steps }, { place }) {
    const names = labelsOf(clients.map(getClient));
    // The project may be a folder above the one that the person is in.
    const where = level === 'user' ? 'for this user' : `in ${place.checkout}`;
    const done = removed ? 'Removed' : `Set up ${names}`;
    const idle = removed ? `Nothing to remove ${where}.` : `Already set up ${where}: ${names}.`;
    const heading = dryRun ? `Dry run. Nothing was written ${where}:` : `${done} ${where}:`;
    const left = headed(
      'Left to you, if not done before:',
      steps.map((step) => `  ${step}`),
    );
    const changes = files.length > 0 ? [heading, ...changeLines(files)] : [idle];
    const offer = removed || files.length === 0 || existsSync(settingsPath(place.home)) ? [] : [MODEL_OFFER];
    return [...changes, ...(host ? [`This host is "${host}".`] : []), ...left, ...offer].join('\n');
  },
});

function labelsOf(clients: readonly Client[]): string {
  return clients.map((client) => client.label).join(', ');
}

function detect({ place }: Session): Client[] {
  const clients = clientsInUse(place);
  if (clients.length > 0) return clients;
  throw new StoreError(
    'not-found',
    'No agent client was found on PATH, in this project or in your home folder.',
    `Name yours, as in \`ctxstore setup ${CLIENT_NAMES.toSorted().join(' ')}\`.`,
  );
}
