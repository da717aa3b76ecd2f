import { existsSync, readdirSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { isFolder, type Place, upwardFrom } from '../../store/place.ts';
import { type Client, type InstructionSearch, LEVELS, type Level, userHome } from '../client.ts';
import type { PendingFiles } from '../pending-files.ts';
import { JsonFile } from '../settings/json-file.ts';

const MAX_IMPORT_HOPS = 4;

export interface LoadedFile {
  readonly path: string;
  readonly level: Level;
  readonly text: string;
}

/** The instruction files that a client started in `folder` loads at once, in its order. Managed files are left out. */
export function loadedFiles(
  place: Place,
  pending: PendingFiles,
  client: Client,
  folder = place.checkout,
): LoadedFile[] {
  const loaded = new Map<string, LoadedFile>();
  const load = (path: string, level: Level, hops: number): void => {
    const text = pending.read(path);
    if (text === undefined || loaded.has(pending.targetOf(path))) return;
    loaded.set(pending.targetOf(path), { path, level, text });
    if (!client.instructions.followsImports || hops === MAX_IMPORT_HOPS) return;
    for (const name of importsOf(text)) {
      const imported = resolve(dirname(path), name.replace(/^~(?=\/)/, userHome(place)));
      if (isFile(imported) || pending.changed().some((file) => file.path === imported)) load(imported, level, hops + 1);
    }
  };
  const search = searchFrom(place, pending, folder);
  for (const level of LEVELS) for (const path of client.instructions.find(level, search)) load(path, level, 0);
  return [...loaded.values()];
}

function searchFrom(place: Place, pending: PendingFiles, folder: string): InstructionSearch {
  const ancestors = upwardFrom(folder).reverse();
  const top = ancestors.findLastIndex((each) => existsSync(join(each, '.git')));
  return {
    place,
    ancestors,
    inRepository: top < 0 ? [folder] : ancestors.slice(top),
    read: (path) => pending.read(path),
    within,
    firstPresent: (paths) => paths.filter((path) => pending.read(path)?.trim()).slice(0, 1),
    markdownUnder,
    jsonValue: (path, keys) => new JsonFile(pending, path).get(keys),
  };
}

function markdownUnder(folder: string): string[] {
  const names = isFolder(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
  return within([folder], names.filter((name) => name.endsWith('.md')).sort()).filter(isFile);
}

function importsOf(text: string): string[] {
  const prose = text.replace(/```[\s\S]*?```|`[^`\n]*`/g, '');
  return [...prose.matchAll(/(?<=^|\s)@(\S+)/g)].map((match) => match[1] ?? '');
}

function within(folders: readonly string[], names: readonly string[]): string[] {
  return folders.flatMap((folder) => names.map((name) => join(folder, name)));
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
