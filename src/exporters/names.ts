import { hashBytes } from '../fs/hash.ts';
import { fold } from '../model/ids.ts';

/** Two such names and their suffixes fit the 255 bytes of a file's name or a wiki's title. */
const MAX_NAME_BYTES = 110;
const SUFFIX_CHARACTERS = 6;
/** A file system, Obsidian or MediaWiki gives a meaning to most punctuation, and to dots and underscores in some places. */
const UNSAFE = /[^\p{L}\p{N}\p{M}\p{Extended_Pictographic}._+-]+|^[._]+|[._]+$|[._]{2,}/gu;

/** A name that serves as a file's, in a `[[link]]` and as a wiki page's title. */
export function safeName(text: string): string {
  const bytes = Buffer.from(text.normalize('NFC').replace(UNSAFE, '-'));
  if (bytes.length <= MAX_NAME_BYTES) return bytes.toString() || '-';
  // The cut may fall inside a character or after a dot.
  return bytes.toString('utf8', 0, MAX_NAME_BYTES).replace(/[\uFFFD._]+$/, '');
}

/** Issues safe names, no two of which differ only in case. */
export class Names {
  readonly #taken = new Set<string>();

  /** A latecomer's suffix comes from `identity`, and not from a count, so that it is the same at the next export. */
  claim(wanted: string, identity: string, extension = ''): string {
    let stem = safeName(wanted);
    for (let attempt = 0; this.#taken.has(caseless(stem + extension)); attempt++) {
      stem = `${safeName(wanted)}-${hashBytes(`${identity} ${attempt}`).slice(0, SUFFIX_CHARACTERS)}`;
    }
    this.#taken.add(caseless(stem + extension));
    return stem + extension;
  }
}

/** A note is linked without its `.md`. A wiki capitalises titles, which makes `ı` and `i` one letter. */
function caseless(name: string): string {
  return fold(name.toUpperCase()).replace(/\.md$/, '');
}
