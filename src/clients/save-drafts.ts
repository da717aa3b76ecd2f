import { rmdirSync, rmSync, symlinkSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { writeAtomically } from '../fs/atomic.ts';
import { encode } from '../markdown/encoding.ts';
import { isInside, type Place } from '../store/place.ts';
import { shownPath } from './clients.ts';
import type { Drafts } from './drafts.ts';

/** Setup makes these in a project. An empty one left behind would make the client seem to be in use. */
const PROJECT_FOLDER = /^(?:\.(?:claude|codex|gemini|opencode)|plugins)$/;

export interface FileChange {
  readonly path: string;
  readonly change: 'created' | 'updated' | 'removed' | 'linked';
}

/** Makes the planned changes, or with `isDryRun` only lists them. */
export function saveDrafts(place: Place, drafts: Drafts, isDryRun: boolean): FileChange[] {
  // Encoding can fail, so all of it comes before the first write.
  const files = drafts.changed().map((draft) => ({
    ...draft,
    bytes: draft.after === undefined ? undefined : encode(draft.after, draft.encoding),
  }));
  const changes: FileChange[] = [];
  for (const { path, before, bytes } of files) {
    if (!isDryRun) saveFile(place, path, bytes);
    const change = bytes === undefined ? 'removed' : before === undefined ? 'created' : 'updated';
    changes.push({ path: shownPath(place, path), change });
  }
  for (const [path, target] of drafts.links) {
    if (!isDryRun && target) symlinkSync(target, path);
    else if (!isDryRun) rmSync(path);
    changes.push({ path: shownPath(place, path), change: target ? 'linked' : 'removed' });
  }
  return changes;
}

function saveFile(place: Place, path: string, bytes: Uint8Array | undefined): void {
  if (bytes) {
    writeAtomically(path, bytes);
  } else {
    rmSync(path);
    removeIfEmpty(place, dirname(path));
  }
}

function removeIfEmpty(place: Place, folder: string): void {
  if (!isInside(place.checkout, dirname(folder)) || !PROJECT_FOLDER.test(basename(folder))) return;
  try {
    rmdirSync(folder);
    removeIfEmpty(place, dirname(folder));
  } catch {
    // It holds the person's own files.
  }
}
