import type { SourceFile } from '../source/listing.ts';

/** Files under the folder that each belongs to. One that belongs to none is left out. */
export function byFolder(
  files: readonly SourceFile[],
  folderOf: (file: SourceFile) => string | undefined = (file) => file.folder,
): Map<string, SourceFile[]> {
  const groups = new Map<string, SourceFile[]>();
  for (const file of files) {
    const folder = folderOf(file);
    if (folder === undefined) continue;
    if (!groups.has(folder)) groups.set(folder, []);
    groups.get(folder)?.push(file);
  }
  return groups;
}

/** A path relative to a folder that holds it, composed like a file's name. */
export function pathWithin(folder: string, path: string): string {
  return path.slice(folder === '' ? 0 : folder.length + 1).normalize('NFC');
}

export function isMarkdown({ name }: SourceFile): boolean {
  return /\.(?:md|markdown)$/i.test(name);
}

export function holds(folder: string, path: string): boolean {
  return folder === '' || path.startsWith(`${folder}/`);
}
