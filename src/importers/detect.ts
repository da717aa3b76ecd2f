import { realpathSync, statSync } from 'node:fs';
import { basename, dirname, posix } from 'node:path';
import { namesIn } from '../fs/disk.ts';
import { StoreError } from '../model/errors.ts';
import { STORE_FOLDER } from '../model/layout.ts';
import { isClosed, type TaskStatus } from '../model/records.ts';
import { type Collection, type Draft, type Skipped, UNKNOWN_FORMAT } from './draft.ts';
import { RECORD_NAME, readDecisionRecords } from './formats/adr/adr.ts';
import { readBacklogs } from './formats/backlog.ts';
import { INSTRUCTION_FILE, includesIn, readInstructions } from './formats/instructions.ts';
import { readKiroSpecs } from './formats/kiro.ts';
import { readMemory } from './formats/memory.ts';
import { readNotes } from './formats/notes.ts';
import { RULES, readLooseRules, readRules } from './formats/rules.ts';
import { findLeadingId } from './formats/workspace/ids.ts';
import { LIST_NAME, readWorkspaces } from './formats/workspace/workspace.ts';
import { addEntry, type FileListing, inOrder, listFiles, withoutFixtures } from './listing.ts';
import { ImportSource, type SourceReader } from './source.ts';

export interface ReadRequest extends SourceReader {
  /** Absolute. */
  readonly path: string;
  /** What to make of markdown that has no format of its own. */
  readonly as: 'decisions' | 'topics' | 'rules' | undefined;
}

export interface SourceContents {
  /** The real path of the folder that sources are relative to. */
  readonly root: string;
  readonly collections: Collection[];
  readonly skipped: Skipped[];
  /** Warnings about files that were read, by their paths. */
  readonly doubts: ReadonlyMap<string, string>;
  /** The root, relative to the project's. */
  readonly base: string;
  /** False for the drafts that were read only because the one file asked for may refer to them. */
  readonly isAskedFor: (draft: Draft) => boolean;
  readonly isAskedFile: (path: string) => boolean;
  /** False when one file of a folder was asked for, so that missing items are not reported as removed. */
  readonly isWhole: boolean;
  /** What the project's instruction file costs each conversation. */
  readonly instructionTokens: number;
}

/** `**` alone passes over a name with a line break in it, which would then be missing from the report. */
const EVERYTHING = ['**', '**/*'];
const TASK_FOLDERS = ['[Tt]{,-}[0-9]*', '[Tt]{,-}[0-9]*/**'];

/** Finds out what a file or a folder holds, and drafts all of it. It only reads. */
export function readSource(request: ReadRequest): SourceContents {
  const { path, as } = request;
  refusePartialSource(path, as);
  const file = statSync(path).isDirectory() ? undefined : basename(path);
  const named = file === undefined ? path : dirname(path);
  const root = realpathSync.native(named);
  const source = new ImportSource(named, file === undefined ? listAll(root, as) : listWith(root, file), request);
  // A CLAUDE.md that says `@AGENTS.md` stands for that file too.
  const included = source.remaining.flatMap((each) => (each.path === file ? includesIn(source.peek(each)) : []));
  const asked = [file, ...included.map((each) => posix.normalize(each.path))];
  const { collections, tokens } = readFormats(source, as, file);
  for (const each of source.remaining) source.skip(each.path, UNKNOWN_FORMAT);
  const isWhole = file === undefined || LIST_NAME.test(file);
  const isAskedFile = (each: string): boolean => isWhole || asked.includes(each);
  return {
    root,
    collections: collections.filter(({ drafts }) => drafts.length > 0).map(withOpenTurnsNoted),
    skipped: source.skipped.filter((each) => isAskedFile(each.source)),
    doubts: source.doubts,
    isAskedFor: ({ sources }) => isWhole || sources.some(isAskedFile),
    isAskedFile,
    isWhole,
    instructionTokens: tokens,
    base: source.inProject(''),
  };
}

/** Only the person knows which of the two statuses is out of date, so both stay as the source has them. */
function withOpenTurnsNoted(collection: Collection): Collection {
  const isOpen = ({ kind, keys }: Draft): boolean =>
    kind === 'task' && !isClosed((keys.status ?? 'todo') as TaskStatus);
  const open = new Map(collection.drafts.filter(isOpen).map(({ parent, item }) => [parent, item]));
  const drafts = collection.drafts.map((draft) => {
    const turn = draft.keys.status === 'done' && open.get(draft.item);
    const notes = [draft.note, `its turn ${turn} is still open: close that, or reopen this`];
    return turn ? { ...draft, note: notes.filter(Boolean).join('; ') } : draft;
  });
  return { ...collection, drafts };
}

/** The formats take their files in this order, those with the most specific file names first. */
function readFormats(
  source: ImportSource,
  as: ReadRequest['as'],
  file: string | undefined,
): { collections: Collection[]; tokens: number } {
  if (as === 'topics') return { collections: readNotes(source, 'topic'), tokens: 0 };
  if (as === 'decisions') {
    return {
      collections: [...readRules(source), ...readDecisionRecords(source), ...readNotes(source, 'decision')],
      tokens: 0,
    };
  }
  const tasks = as
    ? []
    : [...readWorkspaces(source), ...readBacklogs(source), ...readKiroSpecs(source), ...readMemory(source)];
  const { collections: instructions, tokens } = readInstructions(source);
  const rules = [...readRules(source, as === 'rules'), ...instructions];
  if (as) return { collections: [...rules, ...readLooseRules(source, 'any', file)], tokens };
  const known = [...tasks, ...rules, ...readDecisionRecords(source), ...readNotes(source)];
  // Beside a Workspace or a vault, "Firewall rules" is a note.
  const loose = readLooseRules(source, known.every(({ format }) => format === RULES) ? 'title' : 'keys');
  return { collections: [...known, ...loose], tokens };
}

/** In a vault, or where the person has said what the files are, a folder named `examples` holds notes like any other. */
function listAll(root: string, as: ReadRequest['as']): FileListing {
  const listing = listFiles(root, EVERYTHING);
  const isVault = listing.skipped.some(({ source }) => source === '.obsidian');
  return as || isVault
    ? listing
    : withoutFixtures(listing, ({ name, path }) => INSTRUCTION_FILE.test(name) || /^\.\w+\//.test(path));
}

function refusePartialSource(path: string, as: ReadRequest['as']): void {
  if (realpathSync.native(path).split('/').includes(STORE_FOLDER)) {
    throw new StoreError(
      'refused',
      `${path} is part of a store.`,
      'Name a folder that holds notes, rules or decision records.',
    );
  }
  if (!as && findLeadingId(basename(path)) && namesIn(dirname(path)).some((name) => LIST_NAME.test(name))) {
    throw new StoreError(
      'refused',
      `${path} is one task of a Workspace, which is imported whole.`,
      'Name the folder above it.',
    );
  }
}

/** One file, with the files needed to read it: a task list's folders, or the other files of its kind beside it. */
function listWith(root: string, file: string): FileListing {
  const isList = LIST_NAME.test(file);
  const beside = listFiles(root, isList ? TASK_FOLDERS : ['*.{md,rst,adoc}', '.*rules']);
  const isRelated = (name: string): boolean =>
    isList || [RECORD_NAME, INSTRUCTION_FILE].some((kind) => kind.test(file) && kind.test(name));
  const others: FileListing = {
    files: beside.files.filter(({ path, name }) => path !== file && isRelated(name)),
    folders: beside.folders,
    skipped: beside.skipped.filter(({ source }) => source !== file),
  };
  // The person named this file, so it is read even if it is a link that leads elsewhere.
  addEntry(others, root, file);
  return { ...others, files: inOrder(others.files, ({ path }) => path) };
}
