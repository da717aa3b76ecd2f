import { join } from 'node:path';
import { z } from 'zod';
import { counted } from '../answers/lines.ts';
import { createExclusively } from '../fs/atomic.ts';
import { exists, findBytes } from '../fs/disk.ts';
import { StoreError } from '../model/errors.ts';
import { fold } from '../model/ids.ts';
import { MUTAGEN_FILE } from '../model/layout.ts';
import { describeProblem } from '../model/problems.ts';
import { hostName } from '../store/host.ts';
import { isFolder, storeFolder } from '../store/place.ts';
import { findMutagenSetupProblems, ignoreMutagenLock, mutagenProject } from '../store/sync/mutagen.ts';
import { acceptAllLosses } from '../store/sync/recovery.ts';
import { renameHost } from '../store/sync/rename-host.ts';
import { createStore, refuseOverLostStore } from '../store/write/create-store.ts';
import { linkHostWideStore, planHostWideSync } from './links/host-wide-sync.ts';
import { defineOperation } from './operation.ts';
import { flag, text } from './schema.ts';

export const init = defineOperation({
  name: 'init',
  effect: 'write',
  store: 'optional',
  input: z.object({
    host: text("Name this machine, for decisions' `hosts` and for its own files in the store"),
    mutagen: text("Write a mutagen.yml that syncs the store with HOST:PATH, the project's root on another machine"),
    link: text("With --mutagen, also sync that machine's host-wide store, and link it under this name"),
    fresh: flag('Accept that a store, or most of one, is gone. A running sync then deletes it on the other host too'),
  }),
  commands: [
    {
      name: 'init',
      summary: 'Make a store in this project',
      examples: ['init', 'init --host mac --mutagen me@vps:~/blog --link vps'],
    },
  ],
  async run({ host: typedHost, mutagen: remote, link, fresh }, session) {
    const { place } = session;
    if (!isFolder(place.root)) {
      throw new StoreError('not-found', `${place.root} is not a folder.`, 'Make it first, or check the path.');
    }
    const hostWide = planHostWideSync(place, remote, link);
    const project = remote === undefined || hostWide?.isAlone ? undefined : mutagenProject(remote);
    const mutagen = join(place.root, MUTAGEN_FILE);
    if (project !== undefined) refuseToReplace(mutagen, project);
    const forgotten = fresh ? acceptAllLosses(session.workgraph) : 0;
    if (fresh) session.dropWarningsAdvising('init --fresh');
    if (forgotten > 0)
      session.warn(
        `${counted(forgotten, 'lost file')} will not be reported again. \`ctxstore restore ID\` can still bring back a record.`,
      );
    refuseOverLostStore(place);
    const host = typedHost === undefined ? hostName(place) : renameHost(place, typedHost);
    if (typedHost !== undefined && host !== fold(typedHost.trim())) {
      session.warn(`The name was saved, but CTXSTORE_HOST overrides it with "${host}".`);
    }
    createStore(place);
    if (project !== undefined) {
      createExclusively(mutagen, project);
      ignoreMutagenLock(place);
      for (const problem of findMutagenSetupProblems(place)) session.warn(describeProblem(problem));
    }
    await session.relocate();
    const linked = hostWide && (await linkHostWideStore(session, hostWide));
    return {
      store: storeFolder(place, 'project'),
      created: !place.hasStore,
      host,
      mutagen: project && mutagen,
      linked,
    };
  },
  render({ store, created, host, mutagen, linked }, { place }) {
    const isAbove = !created && place.checkout !== place.cwd && place.cwd.startsWith(place.checkout);
    return [
      `${created ? `Made ${store}.` : `${store} exists already.`} This host is "${host}".`,
      isAbove && 'For a separate store in this folder, run `ctxstore init --root .`.',
      mutagen && `Wrote ${mutagen}. Start the sync with \`mutagen project start\`.`,
      linked &&
        `Linked that machine's host-wide store as "${linked.name}". ${linked.mutagen} syncs it, for every project here.`,
      created && 'Next, `ctxstore setup` connects your coding agents.',
    ]
      .filter(Boolean)
      .join('\n');
  },
});

/** A file of the person's own may sync the whole project already, and two sessions must not share a folder. */
function refuseToReplace(path: string, project: string): void {
  if (!exists(path) || findBytes(path)?.toString() === project) return;
  throw new StoreError(
    'refused',
    `${path} exists already, so nothing was written. It would have held:\n\n${project}`,
    'Add that session to it, or give its ignores to a session that covers the store. Then run `ctxstore init` alone.',
  );
}
