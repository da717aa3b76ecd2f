import { realpathSync, statSync } from 'node:fs';
import { basename, dirname, relative } from 'node:path';
import { namesIn } from '../fs/disk.ts';
import { StoreError } from '../model/errors.ts';
import { STORE_FOLDER } from '../model/layout.ts';
import { isInside } from '../store/place.ts';
import { type Collection, type Draft, type Skipped, UNKNOWN_FORMAT } from './draft.ts';
import { RECORD_NAME, readDecisionRecords } from './formats/adr/adr.ts';
import { readBacklogs } from './formats/backlog.ts';
import { readInstructions } from './formats/instructions.ts';
import { readMemory } from './formats/memory.ts';
import { readNotes } from './formats/notes.ts';
import { readLooseRules, readRules } from './formats/rules.ts';
import { findLeadingId } from './formats/workspace/ids.ts';
import { LIST_NAME, readWorkspaces } from './formats/workspace/workspace.ts';
import { addEntry, type FileListing, inOrder, listFiles } from './listing.ts';
import { ImportSource, type SourceReader } from './source.ts';

export interface ReadRequest extends SourceReader {
  /** Absolute. */
  readonly path: string;
  /** What to make of markdown that has no format of its own. */
  readonly as: 'decisions' | 'topics' | 'rules' | undefined;
  /** What a rule's `paths` will be relative to. */
  readonly checkout: string;
}

export interface SourceContents {
  /** The real path of the folder that sources are relative to. */
  readonly root: string;
  readonly collections: Collection[];
  readonly skipped: Skipped[];
  /** False for the drafts that were read only because the one file asked for may refer to them. */
  readonly isAskedFor: (draft: Draft) => boolean;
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
  const { path, checkout } = request;
  refusePartialSource(path, request.as);
  const file = statSync(path).isDirectory() ? undefined : basename(path);
  const named = file === undefined ? path : dirname(path);
  const root = realpathSync.native(named);
  const source = new ImportSource(
    named,
    file === undefined ? listFiles(root, EVERYTHING) : listWith(root, file),
    request,
  );
  const base = isInside(checkout, root) ? relative(checkout, root) : '';
  const { collections, tokens } = readFormats(source, request.as, base);
  for (const left of source.left) source.skip(left.path, UNKNOWN_FORMAT);
  const isWhole = file === undefined || LIST_NAME.test(file);
  return {
    root,
    collections: collections.filter(({ drafts }) => drafts.length > 0),
    skipped: source.skipped.filter((each) => isWhole || each.source === file),
    isAskedFor: ({ sources }) => isWhole || sources.includes(file),
    isWhole,
    instructionTokens: tokens,
  };
}

/** The formats take their files in this order, those with the most specific file names first. */
function readFormats(
  source: ImportSource,
  as: ReadRequest['as'],
  base: string,
): { collections: Collection[]; tokens: number } {
  if (as) return { collections: readAs(source, as), tokens: 0 };
  const named = [...readWorkspaces(source), ...readBacklogs(source), ...readMemory(source), ...readRules(source)];
  const { collections: instructions, tokens } = readInstructions(source, base);
  const known = [...named, ...instructions, ...readDecisionRecords(source), ...readNotes(source)];
  // Beside a Workspace or a vault, "Firewall rules" is a note.
  const loose = readLooseRules(source, known.every(({ format }) => format === 'rules') ? 'title' : 'keys');
  return { collections: [...known, ...loose], tokens };
}

function readAs(source: ImportSource, as: NonNullable<ReadRequest['as']>): Collection[] {
  if (as === 'topics') return readNotes(source, 'topic');
  if (as === 'rules') return [...readRules(source), ...readLooseRules(source, 'any')];
  return [...readRules(source), ...readDecisionRecords(source), ...readNotes(source, 'decision')];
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

/** One file, with the files needed to read it: a task list's folders, or the other records of a decision record's folder. */
function listWith(root: string, file: string): FileListing {
  const isList = LIST_NAME.test(file);
  const beside = listFiles(root, isList ? TASK_FOLDERS : ['*.md']);
  const isRelated = (name: string): boolean => isList || (RECORD_NAME.test(file) && RECORD_NAME.test(name));
  const others: FileListing = {
    files: beside.files.filter(({ path, name }) => path !== file && isRelated(name)),
    folders: beside.folders,
    skipped: beside.skipped.filter(({ source }) => source !== file),
  };
  // The person named this file, so it is read even if it is a link that leads elsewhere.
  addEntry(others, root, file);
  return { ...others, files: inOrder(others.files, ({ path }) => path) };
}
