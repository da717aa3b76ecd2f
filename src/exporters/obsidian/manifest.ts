import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { writeAtomically } from '../../fs/atomic.ts';
import { exists, findBytes } from '../../fs/disk.ts';
import { StoreError } from '../../model/errors.ts';
import { compareText } from '../../model/ids.ts';
import { EXPORT_MANIFEST } from '../../model/layout.ts';
import { VAULT_FOLDERS } from './vault.ts';

/** What an export keeps in its folder, about the files that it wrote. */
export interface Manifest {
  readonly project: string;
  /** For each path, the hash of what was written. While a run is under way there may be two. */
  readonly files: Map<string, readonly string[]>;
  /** For each note, the text that was written. It is the base from which an edit is merged into the record. */
  readonly notes: Map<string, string>;
}

/** The list may have been edited, and says which files may be removed, so it can name only what an export could. */
const VAULT_PATH = new RegExp(`^(?:(?:${VAULT_FOLDERS.join('|')})/)?[^./\\\\\\0][^/\\\\\\0]*$`);

const manifest = z.object({
  format: z.literal(1),
  project: z.string(),
  files: z.record(z.string().regex(VAULT_PATH), z.string()),
  notes: z.record(z.string(), z.string()).default({}),
});

export function readManifest(folder: string): Manifest | undefined {
  const path = join(folder, EXPORT_MANIFEST);
  if (!exists(path)) return undefined;
  const found = manifest.safeParse(lstatSync(path).isFile() ? findJson(path) : undefined).data;
  if (!found) {
    throw new StoreError(
      'broken-file',
      `${path} is not a list of exported files that this version can read.`,
      'Delete it and export again: notes that differ from the store will be reported, and none overwritten.',
    );
  }
  const files = Object.entries(found.files).map(([file, hashes]) => [file, hashes.split(' ')] as const);
  return { project: found.project, files: new Map(files), notes: new Map(Object.entries(found.notes)) };
}

export function saveManifest(folder: string, { project, files, notes }: Manifest): void {
  const path = join(folder, EXPORT_MANIFEST);
  const paths = [...files.keys()].sort(compareText);
  const byPath = (value: (file: string) => string | undefined): object =>
    Object.fromEntries(paths.map((file) => [file, value(file)]));
  const saved = {
    format: 1,
    project,
    files: byPath((file) => files.get(file)?.join(' ')),
    notes: byPath((file) => notes.get(file)),
  };
  const text = `${JSON.stringify(saved, undefined, 2)}\n`;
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
