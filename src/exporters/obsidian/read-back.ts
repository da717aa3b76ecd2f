// Finds the notes that were edited since an export, and what each edit means for its record.
import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fastGlob from 'fast-glob';
import { exists, findBytes, findStats } from '../../fs/disk.ts';
import { hashBytes } from '../../fs/hash.ts';
import { decode } from '../../markdown/encoding.ts';
import { readFrontMatter } from '../../markdown/front-matter.ts';
import { isError, trimLines } from '../../markdown/lines.ts';
import { proseOf, replaceSpans } from '../../markdown/prose.ts';
import { StoreError } from '../../model/errors.ts';
import { fold } from '../../model/ids.ts';
import { keyNamesOf } from '../../model/keys.ts';
import type { WorkRecord } from '../../model/records.ts';
import type { Source } from '../contents.ts';
import { alignedPassages, type Copy, mergeCopies, type PropertyValue, type RecordEdit } from '../merge.ts';
import type { Manifest } from './manifest.ts';
import { Namesakes } from './namesakes.ts';
import type { Note } from './note.ts';
import { type VaultFile, vaultOf } from './vault.ts';

export interface EditedNote {
  /** Where the export wrote it. */
  readonly exportedPath: string;
  /** Where it is now: a person may rename or move a note. */
  readonly path: string;
  readonly hash: string;
  readonly record: WorkRecord;
  /** Throws if the note cannot be read, or if the record was changed in the same place. */
  readonly read: () => { text: string; edit: RecordEdit };
}

type NoteFile = VaultFile & { readonly note: Note & { readonly record: WorkRecord } };

const WIKI_LINK = /(!?)\[\[([^[\]|#\n\0]+?)(#[^[\]|\n\0]*?)?(?:(\\?\|)([^[\]\n]*))?\]\]/g;

/** A record with no uid is known only by its note's name, which counts if `isOwnProject`. */
export function findEditedNotes(
  source: Source,
  folder: string,
  manifest: Manifest,
  isOwnProject: boolean,
): EditedNote[] {
  const files = vaultOf(source, new Namesakes(folder));
  const notes = files.filter((file): file is NoteFile => file.note?.record !== undefined);
  const byUid = new Map(notes.map((file) => [file.note.record.uid, file]));
  const byPath = new Map(notes.map((file) => [file.path, file]));
  const findMoved = movedNotesIn(folder, manifest);
  const links = new VaultLinks(files);

  return [...manifest.files].flatMap(([exportedPath, hashes]) => {
    const namesake = byPath.get(exportedPath);
    const base = findBase(manifest, exportedPath, namesake);
    const { uid, id } = base ? readFrontMatter(base).values : (namesake?.note.record ?? {});
    const file = uid === undefined ? isOwnProject && namesake : byUid.get(String(uid));
    const path = exists(join(folder, exportedPath)) ? exportedPath : findMoved(String(uid ?? id));
    if (!file || !path || !lstatSync(join(folder, path)).isFile()) return [];
    const bytes = readFileSync(join(folder, path));
    const read: EditedNote['read'] = () => {
      const { text } = decode(bytes);
      return { text, edit: editOf(file.note, base ?? refuseUnknownBase(), text, links) };
    };
    const hash = hashBytes(bytes);
    return hashes.includes(hash) ? [] : { exportedPath, path, hash, record: file.note.record, read };
  });
}

/** Early exports kept only hashes. A note's text is then known as long as its record has not changed. */
function findBase({ files, notes }: Manifest, path: string, current: NoteFile | undefined): string | undefined {
  return notes.get(path) ?? (current && files.get(path)?.includes(current.hash) ? current.note.text : undefined);
}

/** The properties of an export's notes as they are now, by the name that a link gives. They are no new notes. */
export function exportedNotes(
  folder: string,
  { files }: Manifest,
  edited: readonly EditedNote[],
): [name: string, values: Record<string, unknown>][] {
  return [...files.keys(), ...edited.map(({ path }) => path)]
    .filter((path) => path.endsWith('.md') && findStats(join(folder, path))?.isFile())
    .map((path) => [nameOf(path), readFrontMatter(String(findBytes(join(folder, path)))).values]);
}

function editOf(note: NoteFile['note'], base: string, edited: string, links: VaultLinks): RecordEdit {
  const { record } = note;
  const generated = (blocks: readonly string[]): { copy: string[] }[] =>
    blocks.flatMap((block) => [...block.split('\n'), '']).map((line) => ({ copy: [line] }));
  const body = note.body ? alignedPassages(note.source.split('\n'), note.body.split('\n')) : [];
  const passages = [...generated(note.head), ...body, ...(note.body ? [{ copy: [''] }] : []), ...generated(note.tail)];
  const ours = { ...copyOf(note.text, record, links), lines: passages.flatMap(({ copy }) => copy) };
  const old = copyOf(base, record, links);
  return mergeCopies({
    base: old,
    ours,
    theirs: copyOf(edited, record, links, old.properties.title),
    passages,
    toMarkdown: (lines) => links.inText(lines.join('\n')).split('\n'),
  });
}

/** A note has its title twice, as a property and as a heading. The one that is no longer `oldTitle` counts. */
function copyOf(text: string, record: WorkRecord, links: VaultLinks, oldTitle?: PropertyValue): Copy {
  const { values, body, problems } = readFrontMatter(text);
  const fault = problems.find(isError);
  if (fault)
    throw new StoreError('broken-file', `Line ${fault.line}: ${fault.message}`, 'Mend the note, then import again.');
  if (values.id === undefined && values.uid === undefined) {
    const next = 'Put them back, or copy the text into the record by hand.';
    throw new StoreError('broken-file', 'It no longer has the properties that it was exported with.', next);
  }
  const [, heading, rest = ''] = /^(?:# (.*)\n*)?([\s\S]*)$/.exec(trimLines(body)) ?? [];
  const isRetitled = oldTitle !== undefined && (values.title ?? oldTitle) === oldTitle && heading !== undefined;
  const title = isRetitled ? heading.replace(/\\([^\w\s]|_)/g, '$1').trim() : (values.title ?? oldTitle);
  // The export adds the id and the title to the aliases, so that Obsidian finds the note by them.
  const aliases = [values.aliases ?? []].flat().filter((each) => ![values.id, values.title, oldTitle].includes(each));
  const known = keyNamesOf(record.kind);
  const properties = Object.entries({ ...values, title, aliases }).map(([name, value]) => {
    const read = (item: unknown): string => (known.includes(name) ? links.inKey(textOf(item)) : textOf(item));
    return [name, Array.isArray(value) ? value.map(read) : value ? read(value) : undefined];
  });
  return { properties: Object.fromEntries(properties), lines: rest ? [...rest.split('\n'), ''] : [] };
}

function textOf(value: unknown): string {
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}

/** Turns the vault's links, which name files, back into the store's. */
class VaultLinks {
  readonly #files: ReadonlyMap<string, VaultFile>;

  constructor(files: readonly VaultFile[]) {
    this.#files = new Map(files.map((file) => [nameOf(file.path), file]));
  }

  inKey(value: string): string {
    const name = /^\[\[([^[\]|#]+).*\]\]$/.exec(value)?.[1];
    return name === undefined ? value : (this.#files.get(nameOf(name))?.note?.id ?? name);
  }

  inText(text: string): string {
    const links = [...proseOf(text).matchAll(WIKI_LINK)].map((match) => {
      return { start: match.index, end: match.index + match[0].length, match };
    });
    return replaceSpans(text, links, ({ start, end, match: [, embed, name = '', part = '', bar, label] }) => {
      const file = this.#files.get(nameOf(name));
      if (file?.attachment) return `${embed}[${label ?? file.attachment}](<files/${file.attachment}>)`;
      const id = file?.note?.id;
      if (id === undefined) return text.slice(start, end);
      return `${embed}[[${id}${part}${label === undefined || label === id + part ? '' : bar + label}]]`;
    });
  }
}

function nameOf(path: string): string {
  return fold(path.trim().replace(/^.*\/|\.md$/g, ''));
}

/** Finds a note that is not where the export put it, by its uid or id. The folder is read at the first need. */
function movedNotesIn(folder: string, manifest: Manifest): (identity: string) => string | undefined {
  let paths: Map<string, string> | undefined;
  const identify = (path: string): [string, string][] => {
    const { uid, id, kind } = readFrontMatter(String(findBytes(join(folder, path)))).values;
    return kind === undefined ? [] : [[String(uid ?? id), path]];
  };
  return (identity) => {
    paths ??= new Map(
      fastGlob
        .sync('**/*.md', { cwd: folder, followSymbolicLinks: false, suppressErrors: true })
        .filter((path) => !manifest.files.has(path))
        .flatMap(identify),
    );
    return paths.get(identity);
  };
}

function refuseUnknownBase(): never {
  throw new StoreError(
    'refused',
    'Its record has changed too, and the export that wrote it kept no text to compare them with.',
    'Copy the edit into the record by hand, move the note away, and export again.',
  );
}
