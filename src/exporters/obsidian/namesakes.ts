import { basename, join, relative } from 'node:path';
import fastGlob from 'fast-glob';
import { MultiMap } from '../../graph/multi-map.ts';
import { fold } from '../../model/ids.ts';
import { isFolder, upwardFrom } from '../../store/place.ts';

const ENDS_A_LINK = /[#|^[\]]/;

/**
 * The files of the vault that holds an export. Obsidian looks for `[[T1]]` in the whole vault, where the person's own
 * notes or another project's export may have the same name.
 */
export class Namesakes {
  /** The export's folder, from the vault's root. */
  readonly #folder: string;
  readonly #pathsByName = new MultiMap<string>();

  constructor(folder: string) {
    const root = upwardFrom(folder).find((each) => isFolder(join(each, '.obsidian'))) ?? folder;
    this.#folder = relative(root, folder);
    // Like Obsidian, this passes over names that start with a dot.
    for (const path of fastGlob.sync('**', { cwd: root, followSymbolicLinks: false, suppressErrors: true })) {
      this.#pathsByName.add(fold(basename(path)), fold(path));
    }
  }

  /** Whether a file of the export shares its name with another in the vault. */
  has(path: string): boolean {
    const own = fold(join(this.#folder, path));
    return this.#pathsByName.get(fold(basename(path))).some((other) => other !== own);
  }

  /** What a link calls a file of the export: its name, or where that is shared its path, as Obsidian itself does. */
  linkTo(path: string): string {
    const name = this.has(path) && !ENDS_A_LINK.test(this.#folder) ? join(this.#folder, path) : basename(path);
    // Obsidian reads `[[a.md]]` as the note `a`, so the note `a.md` is linked by its whole name.
    return name.normalize('NFC').replace(/(?<!\.md)\.md$/i, '');
  }
}
