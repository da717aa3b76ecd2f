import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { writeAtomically } from '../../fs/atomic.ts';
import { exists, findBytes } from '../../fs/disk.ts';
import { StoreError } from '../../model/errors.ts';
import { compareText } from '../../model/ids.ts';
import { EXPORT_MANIFEST } from '../../model/layout.ts';
import { VAULT_FOLDERS } from './vault.ts';

/** For each path that an export wrote, the hash of what it wrote. While a run is under way there may be two. */
export type Written = ReadonlyMap<string, readonly string[]>;

/** The list may have been edited, and says which files may be removed, so it can name only what an export could. */
const VAULT_PATH = new RegExp(`^(?:(?:${VAULT_FOLDERS.join('|')})/)?[^./\\\\\\0][^/\\\\\\0]*$`);

const manifest = z.object({
  format: z.literal(1),
  project: z.string(),
  files: z.record(z.string().regex(VAULT_PATH), z.string()),
});

export function readManifest(folder: string, project: string): Written {
  const path = join(folder, EXPORT_MANIFEST);
  if (!exists(path)) return new Map();
  const found = manifest.safeParse(lstatSync(path).isFile() ? findJson(path) : undefined).data;
  if (!found) {
    throw new StoreError(
      'broken-file',
      `${path} is not a list of exported files that this version can read.`,
      'Delete it and export again: notes that differ from the store will be reported, and none overwritten.',
    );
  }
  if (found.project !== project) {
    throw new StoreError(
      'refused',
      `${folder} holds the export of another project, "${found.project}", whose notes this one would replace.`,
      `Choose another folder. If it is the same project, set "project" to "${project}" in ${path}.`,
    );
  }
  return new Map(Object.entries(found.files).map(([file, hashes]) => [file, hashes.split(' ')]));
}

export function saveManifest(folder: string, project: string, written: Written): void {
  const path = join(folder, EXPORT_MANIFEST);
  const files = [...written].sort(([a], [b]) => compareText(a, b)).map(([file, hashes]) => [file, hashes.join(' ')]);
  const text = `${JSON.stringify({ format: 1, project, files: Object.fromEntries(files) }, undefined, 2)}\n`;
  if (findBytes(path)?.toString() !== text) writeAtomically(path, text);
}

function findJson(path: string): unknown {
  const text = String(findBytes(path));
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
